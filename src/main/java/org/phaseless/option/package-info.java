/**
 * Options are declared once, as annotated record components. This package turns the declarations
 * into the schema that every front end shows, and users' text into the records.
 */
@NullMarked
package org.phaseless.option;

import org.jspecify.annotations.NullMarked;

/** A batch's inputs, what it remembers of them, and its summary. */
@NullMarked
package org.phaseless.batch;

import org.jspecify.annotations.NullMarked;

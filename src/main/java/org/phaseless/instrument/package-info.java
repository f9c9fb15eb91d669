/** The linear map A from an object to the field at the detector. */
@NullMarked
package org.phaseless.instrument;

import org.jspecify.annotations.NullMarked;

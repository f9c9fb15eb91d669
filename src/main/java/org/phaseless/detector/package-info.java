/**
 * How a recorded value y follows from the amplitude t = |u| of the field: responses, noise and
 * losses.
 */
@NullMarked
package org.phaseless.detector;

import org.jspecify.annotations.NullMarked;

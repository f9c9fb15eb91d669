/**
 * Numerical kernels and optimisers on flat float arrays. A complex vector is its real parts
 * followed by its imaginary parts. Results never depend on the number of threads, nor on how far
 * the JIT has got.
 */
@NullMarked
package org.phaseless.math;

import org.jspecify.annotations.NullMarked;

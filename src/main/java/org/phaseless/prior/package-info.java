/**
 * What the object may be: near the range of a generator, or of a plain kind such as real or
 * non-negative.
 */
@NullMarked
package org.phaseless.prior;

import org.jspecify.annotations.NullMarked;

/**
 * Training a generator with TensorFlow Java, exporting it, and calibrating it on images that it has
 * not seen.
 */
@NullMarked
package org.phaseless.train;

import org.jspecify.annotations.NullMarked;

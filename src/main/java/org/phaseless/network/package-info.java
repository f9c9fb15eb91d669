/**
 * Generators: a SavedModel is flattened once, and either TensorFlow or the Java engine then gives
 * its output and the gradient in its input.
 */
@NullMarked
package org.phaseless.network;

import org.jspecify.annotations.NullMarked;

/**
 * Fits an object together with the uncertain geometry of its instrument and the curve of its
 * camera.
 */
@NullMarked
package org.phaseless.joint;

import org.jspecify.annotations.NullMarked;

/**
 * Arrays with named, calibrated axes, and their ImageJ and ImgLib2 forms. Fiji loads this package
 * too.
 */
@NullMarked
package org.phaseless.image;

import org.jspecify.annotations.NullMarked;

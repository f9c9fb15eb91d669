package org.phaseless.option;

import java.util.function.Supplier;
import org.phaseless.image.NdArray;

/**
 * An array option that is not read until it is needed, as it may be a folder of images that differ
 * in size.
 */
public record ImageSet(String text, Supplier<NdArray> whole) {}

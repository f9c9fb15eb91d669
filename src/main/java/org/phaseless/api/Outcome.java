package org.phaseless.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.phaseless.image.NdArray;

/**
 * What a command gives back to a front end.
 *
 * @param images by name, the main one first
 * @param report of a reconstruction
 * @param notes sentences for the user
 */
public record Outcome(Map<String, NdArray> images, @Nullable Report report, List<String> notes) {}

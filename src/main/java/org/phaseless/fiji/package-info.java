/**
 * The thin plugin that ImageJ and Fiji load. It is compiled for Java 21, needs only what the host
 * has, and leaves all work to the worker process.
 */
@NullMarked
package org.phaseless.fiji;

import org.jspecify.annotations.NullMarked;

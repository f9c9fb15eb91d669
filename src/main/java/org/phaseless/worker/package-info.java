/** The warm process that does Fiji's jobs, on its own Java and class path. */
@NullMarked
package org.phaseless.worker;

import org.jspecify.annotations.NullMarked;

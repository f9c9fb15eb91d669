/** What every layer shares, the Fiji plugin included: the error for bad input, and the monitor. */
@NullMarked
package org.phaseless;

import org.jspecify.annotations.NullMarked;

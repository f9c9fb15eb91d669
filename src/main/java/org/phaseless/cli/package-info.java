/** The command line. */
@NullMarked
package org.phaseless.cli;

import org.jspecify.annotations.NullMarked;

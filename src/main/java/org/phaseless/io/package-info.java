/** File formats, and writing that loses nothing. */
@NullMarked
package org.phaseless.io;

import org.jspecify.annotations.NullMarked;

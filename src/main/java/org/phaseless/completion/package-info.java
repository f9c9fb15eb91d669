/** Low-rank matrix completion. */
@NullMarked
package org.phaseless.completion;

import org.jspecify.annotations.NullMarked;

/** The experiments of the two papers, and a page that sets each claim beside what was measured. */
@NullMarked
package org.phaseless.study;

import org.jspecify.annotations.NullMarked;

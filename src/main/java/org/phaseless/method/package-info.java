/** The solvers. They see an instrument, a prior and measurements, and never the truth. */
@NullMarked
package org.phaseless.method;

import org.jspecify.annotations.NullMarked;

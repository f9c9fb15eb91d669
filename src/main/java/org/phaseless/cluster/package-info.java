/** Runs a batch's jobs on Apache Spark, which is on the class path only where a user has put it. */
@NullMarked
package org.phaseless.cluster;

import org.jspecify.annotations.NullMarked;

/**
 * What the Fiji plugin and the worker process share: the option schema, and their messages. It
 * needs only the JDK.
 */
@NullMarked
package org.phaseless.protocol;

import org.jspecify.annotations.NullMarked;

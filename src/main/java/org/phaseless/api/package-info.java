/**
 * The commands, the runner that every front end calls, and the ImgLib2 facade {@link
 * org.phaseless.api.Phaseless}.
 */
@NullMarked
package org.phaseless.api;

import org.jspecify.annotations.NullMarked;

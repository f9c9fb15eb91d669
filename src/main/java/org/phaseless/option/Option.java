package org.phaseless.option;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a record component as an option, named as the component is but with hyphens. A component
 * whose type is a sealed interface is a choice among its {@link Named} records, which bring their
 * own options. A record component without this annotation is a group of further options.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Option {
    String help();

    /** The default, as a user would type it. Without one, the component is null unless given. */
    String initial() default "";

    boolean required() default false;

    /** Whether dialogs keep it behind "Advanced". */
    boolean advanced() default false;

    double min() default -Double.MAX_VALUE;

    double max() default Double.MAX_VALUE;

    /** Values that dialogs offer, where others are allowed too. */
    String[] suggestions() default {};

    /** The one command that has this option, where the record serves several. */
    String only() default "";

    /** Whether a settings file holds it. What to read and where to write is not a setting. */
    boolean setting() default true;
}

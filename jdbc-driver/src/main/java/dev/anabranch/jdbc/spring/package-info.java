/**
 * Public: what Spring finds through {@code spring.factories}, and {@link
 * dev.anabranch.jdbc.spring.AutoConfigureAnabranch} for tests. Only Spring loads this package.
 */
@NullMarked
package dev.anabranch.jdbc.spring;

import org.jspecify.annotations.NullMarked;

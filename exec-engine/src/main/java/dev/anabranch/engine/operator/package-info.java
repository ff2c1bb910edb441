/**
 * What operators are made of (sources, transforms, sinks) and the threads that drive them. Knows no
 * single operator.
 */
@NullMarked
package dev.anabranch.engine.operator;

import org.jspecify.annotations.NullMarked;

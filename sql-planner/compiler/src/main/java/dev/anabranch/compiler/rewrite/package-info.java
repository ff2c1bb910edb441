/** What the optimizer's passes share: walking and rebuilding plans, and simplifying expressions. */
@NullMarked
package dev.anabranch.compiler.rewrite;

import org.jspecify.annotations.NullMarked;

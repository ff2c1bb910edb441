/**
 * What is visible at each place in a query, and the operators that its expressions need. It uses
 * validate and the plan tree.
 */
@NullMarked
package dev.anabranch.compiler.translate.scope;

import org.jspecify.annotations.NullMarked;

/**
 * What names in a query stand for, and the types of its literals. It reads parse trees and knows no
 * session.
 */
@NullMarked
package dev.anabranch.planner.validate;

import org.jspecify.annotations.NullMarked;

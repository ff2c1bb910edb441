/**
 * What a reviewer is shown of two commits: changed definitions and cells, conflicts and failing
 * checks. The console draws it, and the {@code diff} command prints it. It writes nothing.
 */
@NullMarked
package dev.anabranch.jdbc.review;

import org.jspecify.annotations.NullMarked;

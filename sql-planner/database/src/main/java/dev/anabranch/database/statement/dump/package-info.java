/**
 * The statements of PostgreSQL's dumps that come down to plainer ones: comments, partitions and
 * materialized views.
 */
@NullMarked
package dev.anabranch.database.statement.dump;

import org.jspecify.annotations.NullMarked;

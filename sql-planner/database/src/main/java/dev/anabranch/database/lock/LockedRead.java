package dev.anabranch.database.lock;

import dev.anabranch.storage.metadata.TableEntry;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has locked against change, without writing it. Another process knows nothing
 * of the lock, so the transaction fails if this has changed by its commit.
 *
 * @param rows their {@linkplain Lockable#hash hashes}; null for the whole table
 * @param keyOnly whether the rows only have to go on existing
 */
public record LockedRead(TableEntry table, @Nullable Set<Long> rows, boolean keyOnly) {}

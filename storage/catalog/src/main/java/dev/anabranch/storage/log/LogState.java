package dev.anabranch.storage.log;

import dev.anabranch.storage.commit.Trie;

/** The log's map of keys to values, as it is after the record with this number. */
public record LogState(long number, Trie<String> values) {}

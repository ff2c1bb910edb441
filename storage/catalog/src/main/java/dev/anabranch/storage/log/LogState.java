package dev.anabranch.storage.log;

import dev.anabranch.storage.commit.Trie;

/** The log's map of keys to values, as it is after the record with this number and id. */
public record LogState(long number, String writeId, Trie<String> values) {}

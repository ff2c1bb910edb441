package dev.anabranch.storage.moved;

/** A file as its parent names it. Engines trust the length. */
record SizedFile(String location, long length) {}

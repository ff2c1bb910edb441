package dev.anabranch.engine.expression;

import dev.anabranch.storage.vector.Vector;

interface Node {
  Vector get();
}

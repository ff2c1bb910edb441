package dev.anabranch.engine.operator;

import java.util.ArrayList;
import java.util.List;

/** A source and the transforms that its batches pass without leaving their thread. */
public record Pipeline(Source source, List<Transform> transforms) {
  Pipeline through(Transform transform) {
    List<Transform> longer = new ArrayList<>(transforms.size() + 1);
    longer.addAll(transforms);
    longer.add(transform);
    return new Pipeline(source, longer);
  }
}

package dev.anabranch.ingest.statement;

import dev.anabranch.storage.config.Options;
import org.jspecify.annotations.Nullable;

/** The {@code VALIDATION_MODE}: what {@code COPY INTO} returns instead of loading. */
enum ValidationMode {
  /** The usual report. */
  RETURN_ERRORS,
  /** Each rejected row, those of earlier loads too. */
  RETURN_ALL_ERRORS;

  static @Nullable ValidationMode of(Options options) {
    return options.choice("VALIDATION_MODE", ValidationMode.class).orElse(null);
  }
}

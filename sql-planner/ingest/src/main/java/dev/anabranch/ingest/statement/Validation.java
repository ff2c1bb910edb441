package dev.anabranch.ingest.statement;

import dev.anabranch.storage.config.Options;
import org.jspecify.annotations.Nullable;

/** What a {@code COPY INTO} answers in place of loading. */
enum Validation {
  /** The usual report. */
  RETURN_ERRORS,
  /** Each rejected row, those of earlier loads too. */
  RETURN_ALL_ERRORS;

  static @Nullable Validation of(Options options) {
    return options.choice("VALIDATION_MODE", Validation.class).orElse(null);
  }
}

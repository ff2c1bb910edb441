package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.Control;
import dev.anabranch.database.setting.SessionSettings;
import dev.anabranch.database.setting.SettingNames;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.Transactions;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets and shows a session's settings, of which some are its transaction's. */
record SettingChanges(
    SessionSettings settings, Transactions transactions, SessionDefaults defaults) {
  /** No values means the default. */
  void set(String written, List<String> values, boolean local) {
    String name = SettingNames.plain(written);
    String value = SettingNames.parse(name, values, settings.effective());
    if (!name.equals(SettingNames.TRANSACTION_ISOLATION)) {
      settings.set(name, value, local || name.equals(SessionSettings.READ_ONLY));
    } else if (transactions.isOpen()) {
      transactions.isolate(
          value == null ? settings.isolation() : Isolation.named(value).orElseThrow());
    }
  }

  /** Sets the modes of the open transaction, or with {@code session} of those to come. */
  void set(Control.Modes modes, boolean session) {
    if (modes.isolation() != null) {
      set(
          session ? Property.ISOLATION.key() : SettingNames.TRANSACTION_ISOLATION,
          List.of(modes.isolation().name()),
          false);
    }
    if (modes.readOnly() != null) {
      set(
          session ? SessionSettings.DEFAULT_READ_ONLY : SessionSettings.READ_ONLY,
          List.of(modes.readOnly().toString()),
          false);
    }
  }

  @Nullable String show(String name, boolean mayBeUnknown) {
    return SettingNames.show(
        name,
        settings,
        transactions.isolation(),
        defaults.readOnly() || settings.readOnly(),
        mayBeUnknown);
  }
}

package dev.anabranch.database.session;

import dev.anabranch.database.resolve.FileFunctions;
import dev.anabranch.database.sequence.DrawnValues;
import dev.anabranch.database.transaction.SessionDefaults;
import dev.anabranch.database.transaction.SessionResources;

/** What all the statements of one session share. */
record SessionScope(
    SessionResources resources,
    FileFunctions fileFunctions,
    SessionDefaults defaults,
    SettingChanges settings,
    DrawnValues drawn,
    Statements runners) {}

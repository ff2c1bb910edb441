package dev.anabranch.database.statement;

import dev.anabranch.storage.warehouse.Warehouse;

/** Adds the warehouse itself, for the statements that work on all of its files. */
public interface MaintenanceContext extends VersionContext {
  Warehouse warehouse();
}

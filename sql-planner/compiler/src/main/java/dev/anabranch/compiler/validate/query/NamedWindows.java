package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.query.GroupsUnit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The {@code WINDOW} clause, whose windows are written out wherever they are named. */
final class NamedWindows {
  static final NamedWindows NONE = new NamedWindows(SqlNodeList.EMPTY);

  private final Map<String, SqlWindow> declared = new HashMap<>();

  NamedWindows(SqlNodeList clause) {
    for (SqlNode node : clause) {
      String name = requireNonNull(((SqlWindow) node).getDeclName()).getSimple();
      if (declared.put(Names.fold(name), define(node)) != null) {
        throw SqlState.WINDOWING_ERROR.error("The window '%s' is declared twice.", name);
      }
    }
  }

  /** What follows {@code OVER}, as a window that has no name and needs none. */
  SqlWindow define(SqlNode written) {
    if (written instanceof SqlIdentifier name) {
      SqlWindow window = declared.get(Names.fold(name.getSimple()));
      if (window == null) {
        throw SqlState.UNKNOWN_OBJECT.error(
            "There is no window '%s'. Declare it in the WINDOW clause.", name.getSimple());
      }
      return window;
    }
    SqlWindow window = (SqlWindow) written;
    SqlIdentifier baseName = window.getRefName();
    if (baseName == null) {
      return combine(window, window, window);
    }
    SqlWindow base = define(baseName);
    boolean ordered = !window.getOrderList().isEmpty();
    boolean framed = isFramed(window);
    if (!window.getPartitionList().isEmpty()
        || (ordered && !base.getOrderList().isEmpty())
        || ((ordered || framed) && isFramed(base))) {
      throw SqlState.WINDOWING_ERROR.error(
          "A window built on '%s' can only add an ORDER BY or a frame that it lacks.",
          baseName.getSimple());
    }
    return combine(base, ordered ? window : base, framed ? window : base);
  }

  private static boolean isFramed(SqlWindow window) {
    return window.getLowerBound() != null || window.getUpperBound() != null;
  }

  private static SqlWindow combine(SqlWindow partitioned, SqlWindow ordered, SqlWindow framed) {
    SqlParserPos nowhere = SqlParserPos.ZERO;
    SqlLiteral unit =
        GroupsUnit.isIn(framed)
            ? new GroupsUnit(nowhere)
            : SqlLiteral.createBoolean(framed.isRows(), nowhere);
    return new SqlWindow(
        nowhere,
        null,
        null,
        partitioned.getPartitionList(),
        ordered.getOrderList(),
        unit,
        framed.getLowerBound(),
        framed.getUpperBound(),
        null,
        framed.getExclude());
  }
}

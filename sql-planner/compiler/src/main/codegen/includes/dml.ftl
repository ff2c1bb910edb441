<#-- The statements that change rows. -->

Syntax Insert() :
{
    final Syntax syntax;
    boolean overwrite = false;
    final TableName table;
    String alias = null;
    List<String> columns = Collections.emptyList();
    Fragment replaceWhere = null;
    SqlNode rows = null;
    Dml.OnConflict onConflict = null;
}
{
    <INSERT> ( <INTO> | <OVERWRITE> [ <TABLE> | <INTO> ] { overwrite = true; } )
    table = Table() [ <AS> alias = Identifier() ]
    [ LOOKAHEAD(<LPAREN> Identifier()) columns = ColumnNames() ]
    [ LOOKAHEAD(<REPLACE>, { overwrite }) <REPLACE> <WHERE> replaceWhere = OverwrittenRange() ]
    ( <DEFAULT_> <VALUES> | rows = WholeQuery() )
    [ onConflict = OnConflict() ]
    syntax = Returning(new Dml.Insert(table, alias, columns, rows, overwrite, replaceWhere, onConflict))
    { return syntax; }
}

Fragment OverwrittenRange() :
{
    final Token first = getToken(1);
    final SqlNode condition;
}
{
    condition = Value() { return new Fragment(condition, source.between(first, token)); }
}

Dml.OnConflict OnConflict() :
{
    List<String> columns = Collections.emptyList();
    String constraint = null;
    List<Dml.Assignment> assignments = Collections.emptyList();
    SqlNode where = null;
}
{
    <ON> <CONFLICT> [ columns = ColumnNames() | <ON> <CONSTRAINT> constraint = Identifier() ]
    <DO> ( <NOTHING> | <UPDATE> assignments = Assignments() [ where = Where() ] )
    { return new Dml.OnConflict(columns, constraint, assignments, where); }
}

Syntax Update() :
{
    final Syntax syntax;
    final TableName table;
    final String alias;
    final List<Dml.Assignment> assignments;
    SqlNode from = null;
    SqlNode where = null;
}
{
    <UPDATE> table = Table() alias = TargetAlias() assignments = Assignments()
    [ <FROM> from = FromClause() ] [ where = Where() ]
    syntax = Returning(new Dml.Update(table, alias, assignments, from, where)) { return syntax; }
}

Syntax Delete() :
{
    final Syntax syntax;
    final TableName table;
    final String alias;
    SqlNode using = null;
    SqlNode where = null;
}
{
    <DELETE> <FROM> table = Table() alias = TargetAlias()
    [ <USING> using = FromClause() ] [ where = Where() ]
    syntax = Returning(new Dml.Delete(table, alias, using, where)) { return syntax; }
}

Syntax MergeInto() :
{
    final Syntax syntax;
    final TableName table;
    final String alias;
    final SqlNode rows;
    final SqlNode on;
    final List<Dml.When> clauses = new ArrayList<Dml.When>();
    Dml.When clause;
}
{
    <INTO> table = Table() alias = TargetAlias() <USING> rows = FromClause() <ON> on = Value()
    ( clause = When() { clauses.add(clause); } )+
    syntax = Returning(new Dml.Merge(table, alias, rows, on, clauses)) { return syntax; }
}

Dml.When When() :
{
    Dml.Match match = Dml.Match.MATCHED;
    SqlNode condition = null;
    final Dml.Action action;
    final List<Dml.Assignment> assignments;
}
{
    <WHEN>
    (
        <MATCHED>
    |   <NOT> <MATCHED> { match = Dml.Match.NOT_MATCHED; }
        [ <BY> ( <TARGET> | <SOURCE> { match = Dml.Match.NOT_MATCHED_BY_SOURCE; } ) ]
    )
    [ <AND> condition = Value() ] <THEN>
    (
        <DO> <NOTHING> { action = new Dml.DoNothing(); }
    |   LOOKAHEAD({ match == Dml.Match.NOT_MATCHED }) action = InsertRow()
    |   <UPDATE> assignments = Assignments() { action = new Dml.UpdateRow(assignments); }
    |   <DELETE> { action = new Dml.DeleteRow(); }
    )
    { return new Dml.When(match, condition, action); }
}

Dml.Action InsertRow() :
{
    List<String> columns = Collections.emptyList();
    List<SqlNode> values = Collections.emptyList();
}
{
    <INSERT> [ columns = ColumnNames() ] ( <DEFAULT_> <VALUES> | <VALUES> values = ValueList() )
    { return new Dml.InsertRow(columns, values); }
}

List<Dml.Assignment> Assignments() :
{
    final List<Dml.Assignment> assignments = new ArrayList<Dml.Assignment>();
}
{
    <SET> AddAssignment(assignments) ( <COMMA> AddAssignment(assignments) )*
    { return assignments; }
}

void AddAssignment(List<Dml.Assignment> assignments) :
{
    final List<String> names;
    final SqlNode value;
    final List<SqlNode> values;
}
{
    names = Path() <EQ> value = ValueOrDefault() { assignments.add(new Dml.Assignment(names, value)); }
|
    names = ColumnNames() <EQ> [ <ROW> ] values = ValueList() {
        if (names.size() != values.size()) {
            throw SqlState.SYNTAX_ERROR.error(
                "SET lists %d columns, and %d values for them.", names.size(), values.size());
        }
        for (int i = 0; i < names.size(); i++) {
            assignments.add(new Dml.Assignment(names.subList(i, i + 1), values.get(i)));
        }
    }
}

List<SqlNode> ValueList() :
{
    final List<SqlNode> values = new ArrayList<SqlNode>();
    SqlNode value;
}
{
    <LPAREN> value = ValueOrDefault() { values.add(value); }
    ( <COMMA> value = ValueOrDefault() { values.add(value); } )* <RPAREN>
    { return values; }
}

SqlNode ValueOrDefault() : { final SqlNode value; }
{
    ( value = Default() | value = Value() ) { return value; }
}

String TargetAlias() : { String alias = null; }
{
    [ [ <AS> ] alias = Identifier() ] { return alias; }
}

Syntax Returning(Dml change) : { final List<SqlNode> items = new ArrayList<SqlNode>(); }
{
    [ <RETURNING> AddSelectItem(items) ( <COMMA> AddSelectItem(items) )* ]
    { return items.isEmpty() ? change : new Syntax.Returning(change, new SqlNodeList(items, getPos())); }
}

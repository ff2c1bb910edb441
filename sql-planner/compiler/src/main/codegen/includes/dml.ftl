<#-- The statements that change rows. -->

Syntax Insert() :
{
    final Syntax syntax;
    boolean overwrite = false;
    boolean byName = false;
    final TableName table;
    String alias = null;
    List<String> columns = Collections.emptyList();
    Fragment replaceWhere = null;
    ParsedQuery rows = null;
    Dml.OnConflict onConflict = null;
    final Dml.Overriding overriding;
}
{
    <INSERT> ( <INTO> | <OVERWRITE> [ <TABLE> | <INTO> ] { overwrite = true; } )
    table = Table() [ <AS> alias = Identifier() ]
    [ LOOKAHEAD(<LPAREN> Identifier()) columns = ColumnNames() ]
    [ <BY> ( <NAME> { byName = true; } | <POSITION> ) ]
    [ LOOKAHEAD(<REPLACE>, { overwrite }) <REPLACE> <WHERE> replaceWhere = OverwrittenRange() ]
    overriding = Overriding() ( <DEFAULT_> <VALUES> | rows = WholeQuery() )
    [ onConflict = OnConflict() ]
    syntax = Returning(new Dml.Insert(table, alias, columns, rows, overwrite, replaceWhere, onConflict, overriding, byName))
    { return syntax; }
}

Dml.Overriding Overriding() : {}
{
    <OVERRIDING>
    ( <SYSTEM> <VALUE> { return Dml.Overriding.SYSTEM_VALUE; } | <USER> <VALUE> { return Dml.Overriding.USER_VALUE; } )
|   { return Dml.Overriding.NOTHING; }
}

Fragment OverwrittenRange() :
{
    final Token first = getToken(1);
    final ParsedExpression condition;
}
{
    condition = Value() { return new Fragment(condition, source.between(first, token)); }
}

Dml.OnConflict OnConflict() :
{
    List<ParsedExpression> key = Collections.emptyList();
    ParsedExpression covering = null;
    String constraint = null;
    List<Dml.Assignment> assignments = Collections.emptyList();
    ParsedExpression where = null;
}
{
    <ON> <CONFLICT> [ key = ValueList() [ <WHERE> covering = Value() ] | <ON> <CONSTRAINT> constraint = Identifier() ]
    <DO> ( <NOTHING> | <UPDATE> assignments = Assignments() [ <WHERE> where = Value() ] )
    { return new Dml.OnConflict(key, covering, constraint, assignments, where); }
}

Syntax Update() :
{
    final Syntax syntax;
    final TableName table;
    final String alias;
    final List<Dml.Assignment> assignments;
    ParsedFrom from = null;
    ParsedExpression where = null;
}
{
    <UPDATE> table = OnlyTable() alias = TargetAlias() assignments = Assignments()
    [ <FROM> from = OtherTables() ] [ <WHERE> where = Value() ]
    syntax = Returning(new Dml.Update(table, alias, assignments, from, where)) { return syntax; }
}

Syntax Delete() :
{
    final Syntax syntax;
    final TableName table;
    final String alias;
    ParsedFrom using = null;
    ParsedExpression where = null;
}
{
    <DELETE> <FROM> table = OnlyTable() alias = TargetAlias()
    [ <USING> using = OtherTables() ] [ <WHERE> where = Value() ]
    syntax = Returning(new Dml.Delete(table, alias, using, where)) { return syntax; }
}

Syntax MergeInto() :
{
    final Syntax syntax;
    final TableName table;
    final String alias;
    final ParsedFrom rows;
    final ParsedExpression on;
    final List<Dml.When> clauses = new ArrayList<Dml.When>();
    Dml.When clause;
}
{
    <INTO> table = Table() alias = TargetAlias() <USING> rows = OtherTables() <ON> on = Value()
    ( clause = When() { clauses.add(clause); } )+
    syntax = Returning(new Dml.Merge(table, alias, rows, on, clauses)) { return syntax; }
}

Dml.When When() :
{
    Dml.Match match = Dml.Match.MATCHED;
    ParsedExpression condition = null;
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
    |   LOOKAHEAD(<UPDATE> <SET> <STAR>, { match == Dml.Match.MATCHED }) <UPDATE> <SET> <STAR> { action = new Dml.UpdateRow(List.<Dml.Assignment>of()); }
    |   <UPDATE> assignments = Assignments() { action = new Dml.UpdateRow(assignments); }
    |   <DELETE> { action = new Dml.DeleteRow(); }
    )
    { return new Dml.When(match, condition, action); }
}

Dml.Action InsertRow() :
{
    List<String> columns = Collections.emptyList();
    List<ParsedExpression> values = Collections.emptyList();
    final Dml.Overriding overriding;
}
{
    LOOKAHEAD(2) <INSERT> <STAR> { return new Dml.InsertRow(columns, values, Dml.Overriding.NOTHING, true); }
|
    <INSERT> [ columns = ColumnNames() ] overriding = Overriding() ( <DEFAULT_> <VALUES> | <VALUES> values = ValueList() )
    { return new Dml.InsertRow(columns, values, overriding, false); }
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
    final ParsedExpression value;
    final ParsedQuery row;
    final List<ParsedExpression> values;
}
{
    names = Path() <EQ> value = ValueOrDefault() { assignments.add(new Dml.Assignment(names, value)); }
|
    names = ColumnNames() <EQ> 
    (
        LOOKAHEAD(<LPAREN> ( <SELECT> | <WITH> )) <LPAREN> row = WholeQuery() <RPAREN> { values = RowAssignment.values(row, names.size()); }
    |   [ <ROW> ] values = ValueList()
    )
    {
        if (names.size() != values.size()) {
            throw SqlState.SYNTAX_ERROR.error(
                "SET lists %d columns, and %d values for them.", names.size(), values.size());
        }
        for (int i = 0; i < names.size(); i++) {
            assignments.add(new Dml.Assignment(names.subList(i, i + 1), values.get(i)));
        }
    }
}

List<ParsedExpression> ValueList() :
{
    final List<ParsedExpression> values = new ArrayList<ParsedExpression>();
    ParsedExpression value;
}
{
    <LPAREN> value = ValueOrDefault() { values.add(value); }
    ( <COMMA> value = ValueOrDefault() { values.add(value); } )* <RPAREN>
    { return values; }
}

ParsedExpression ValueOrDefault() : { final SqlNode word; final ParsedExpression value; }
{
    word = Default() { return new ParsedExpression(word); }
|   value = Value() { return value; }
}

ParsedFrom OtherTables() : { final SqlNode from; }
{
    from = FromClause() { return new ParsedFrom(from); }
}

String TargetAlias() : { String alias = null; }
{
    [ [ <AS> ] alias = Identifier() ] { return alias; }
}

Syntax Returning(Dml change) : { final List<SqlNode> items = new ArrayList<SqlNode>(); }
{
    [ <RETURNING> AddSelectItem(items) ( <COMMA> AddSelectItem(items) )* ]
    { return items.isEmpty() ? change : new Syntax.Returning(change, new ParsedSelectList(new SqlNodeList(items, getPos()))); }
}

Syntax WithWrites() :
{
    boolean recursive = false;
    final List<Syntax.With.Item> items = new ArrayList<Syntax.With.Item>();
    final Syntax body;
}
{
    <WITH> [ LOOKAHEAD(1) <RECURSIVE> { recursive = true; } ] AddWrite(items, recursive) ( <COMMA> AddWrite(items, recursive) )*
    body = QueryOrWrite() { return WithWrites.of(items, body); }
}

void AddWrite(List<Syntax.With.Item> items, boolean recursive) :
{
    final String name;
    List<String> columns = List.of();
    final Syntax statement;
}
{
    name = Identifier() [ columns = ColumnNames() ] <AS> [ [ <NOT> ] <MATERIALIZED> ] <LPAREN> statement = QueryOrWrite() <RPAREN>
    { items.add(WithWrites.item(name, columns, statement, recursive)); }
}

Syntax QueryOrWrite() : { final Syntax syntax; final ParsedQuery query; }
{
    ( syntax = Insert() | syntax = Update() | syntax = Delete() | <MERGE> syntax = MergeInto() | query = WholeQuery() { syntax = new Syntax.Query(query); } )
    { return syntax; }
}

<#-- Indexes. Their methods, orders, operator classes and storage change no result, and are passed over. -->

Syntax CreateIndex() :
{
    boolean unique = false;
    final boolean ifNotExists;
    String name = null;
    final TableName table;
    final List<Fragment> parts = new ArrayList<Fragment>();
    final boolean nullsDistinct;
    Fragment where = null;
}
{
    [ <UNIQUE> { unique = true; } ] <INDEX> [ LOOKAHEAD(1) <CONCURRENTLY> ]
    ifNotExists = IfNotExists() [ name = Identifier() ]
    <ON> table = OnlyTable() [ <USING> Identifier() ]
    <LPAREN> AddIndexPart(parts) ( <COMMA> AddIndexPart(parts) )* <RPAREN>
    [ <INCLUDE> ColumnNames() ] nullsDistinct = NullsDistinct() [ <WITH> SkipParentheses() ] [ <TABLESPACE> Identifier() ]
    [ <WHERE> where = StoredValue() ]
    { return new Ddl.CreateIndex(name, table, ifNotExists, new Ddl.IndexKey(parts, where, unique, nullsDistinct)); }
}

void AddIndexPart(List<Fragment> parts) : { final Fragment part; }
{
    part = StoredValue() { parts.add(part); }
    [ LOOKAHEAD(<IDENTIFIER>) Path() [ LOOKAHEAD(<LPAREN>) SkipParentheses() ] ]
    [ <ASC> | <DESC> ] [ <NULLS> ( <FIRST> | <LAST> ) ]
}

boolean NullsDistinct() : { boolean distinct = true; }
{
    [ LOOKAHEAD(1) <NULLS> [ <NOT> { distinct = false; } ] <DISTINCT> ] { return distinct; }
}

Syntax AlterIndex() :
{
    final boolean ifExists;
    final TableName index;
    final String name;
}
{
    <INDEX> ifExists = IfExists() index = Table()
    (
        <RENAME> <TO> name = Identifier() { return new DumpDdl.RenameIndex(index, ifExists, name); }
    |   <ATTACH> <PARTITION> Path() { return new DumpDdl.NoEffect(null); }
    |   ( <SET> | <RESET> | <ALTER> ) { return passOver("An index's storage has no settings here."); }
    )
}

<#-- The constraints of a table. -->

Ddl.Constraint TableConstraint() :
{
    String name = null;
    final List<String> columns;
    final boolean nullsDistinct;
    final Ddl.Constraint constraint;
}
{
    [ <CONSTRAINT> name = Identifier() [ <EXCLUDE> { unsupported("The exclusion constraint " + name); } ] ]
    (
        <PRIMARY> <KEY> columns = KeyColumns() { constraint = new Ddl.PrimaryKey(name, columns); }
    |   <UNIQUE> nullsDistinct = NullsDistinct() columns = KeyColumns() { constraint = new Ddl.Unique(name, columns, nullsDistinct); }
    |   constraint = CheckConstraint(name)
    |   <FOREIGN> <KEY> columns = ColumnNames() constraint = References(name, columns)
    )
    { return constraint; }
}

List<String> KeyColumns() : { final List<String> columns; }
{
    [ <USING> { unsupported("A constraint USING INDEX"); } ]
    columns = ColumnNames() [ <INCLUDE> ColumnNames() ] [ <WITH> StorageParameters() ] PlainAttributes() { return columns; }
}

Ddl.Constraint CheckConstraint(String name) : { final Fragment condition; }
{
    <CHECK> <LPAREN> condition = StoredValue() <RPAREN> PlainAttributes() { return new Ddl.Check(name, condition); }
}

Ddl.Constraint References(String name, List<String> columns) :
{
    final List<String> table;
    List<String> referenced = Collections.emptyList();
    List<String> cleared = Collections.emptyList();
    KeyOptions options = KeyOptions.NONE;
    KeyOptions.Action action;
}
{
    <REFERENCES> table = Path() [ referenced = ColumnNames() ]
    [
        <MATCH>
        ( <SIMPLE> | <FULL> { options = options.with(KeyOptions.Word.MATCH_FULL); } | <PARTIAL> { unsupported("MATCH PARTIAL"); } )
    ]
    (
        <ON>
        (
            <DELETE> action = ReferentialAction()
            [
                LOOKAHEAD(<LPAREN>, { action == KeyOptions.Action.SET_NULL || action == KeyOptions.Action.SET_DEFAULT })
                cleared = ColumnNames()
            ]
            { options = options.deleting(action, cleared); }
        |   <UPDATE> action = ReferentialAction() { options = options.updating(action); }
        )
    )*
    options = Attributes(options) { return new Ddl.ForeignKey(name, columns, table, referenced, options); }
}

KeyOptions.Action ReferentialAction() : {}
{
    <CASCADE> { return KeyOptions.Action.CASCADE; }
|   <RESTRICT> { return KeyOptions.Action.RESTRICT; }
|   <NO> <ACTION> { return KeyOptions.Action.NO_ACTION; }
|   <SET> ( <NULL> { return KeyOptions.Action.SET_NULL; } | <DEFAULT_> { return KeyOptions.Action.SET_DEFAULT; } )
}

void PlainAttributes() : { final KeyOptions options; }
{
    options = Attributes(KeyOptions.NONE) { options.requirePlain(); }
}

<#-- The look-ahead leaves NOT NULL to the column. -->
KeyOptions Attributes(KeyOptions options) : { KeyOptions.Word word; }
{
    ( LOOKAHEAD(2) word = Attribute() { options = options.with(word); } )* { return options; }
}

KeyOptions.Word Attribute() : {}
{
    <DEFERRABLE> { return KeyOptions.Word.DEFERRABLE; }
|   <ENFORCED> { return KeyOptions.Word.ENFORCED; }
|   <INITIALLY>
    ( <DEFERRED> { return KeyOptions.Word.INITIALLY_DEFERRED; } | <IMMEDIATE> { return KeyOptions.Word.INITIALLY_IMMEDIATE; } )
|   <NOT>
    (
        <DEFERRABLE> { return KeyOptions.Word.NOT_DEFERRABLE; }
    |   <VALID> { return KeyOptions.Word.NOT_VALID; }
    |   <ENFORCED> { return KeyOptions.Word.NOT_ENFORCED; }
    )
}

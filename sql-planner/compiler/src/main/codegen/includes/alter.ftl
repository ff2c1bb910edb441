<#-- ALTER TABLE and ALTER VIEW. -->

Syntax Alter() : { final Syntax syntax; }
{
    (
        LOOKAHEAD({ ahead().changesOwner() }) syntax = passOver(DumpDdl.NO_OWNERS)
    |   syntax = AlterRef()
    |   syntax = AlterTable()
    |   syntax = AlterView()
    |   syntax = AlterSequence()
    |   syntax = AlterIndex()
    |   syntax = AlterType()
    |   LOOKAHEAD({ foreignObject() != null }) syntax = ForeignObject(ALTER)
    )
    { return syntax; }
}

Syntax AlterTable() :
{
    final boolean ifExists;
    final TableName table;
    final List<Alteration> changes = new ArrayList<Alteration>();
    final List<String> newName;
    final TableName partition;
    final DumpDdl.Bounds bounds;
}
{
    ( <TABLE> | <MATERIALIZED> <VIEW> ) ifExists = IfExists() table = OnlyTable()
    (
        LOOKAHEAD(2) <SET> <SCHEMA> newName = Path()
        { return new Ddl.Rename(Ddl.Kind.TABLE, table, ifExists, List.of(newName.get(0), table.simpleName())); }
    |   <ATTACH> <PARTITION> partition = Table() bounds = PartitionBounds() { return new DumpDdl.AddPartition(table, partition, true, bounds); }
    |   LOOKAHEAD(2) <RENAME> <TO> newName = Path()
        { return new Ddl.Rename(Ddl.Kind.TABLE, table, ifExists, newName); }
    |   AddAlteration(changes) ( <COMMA> AddAlteration(changes) )*
        { return new Ddl.AlterTable(table, ifExists, changes); }
    )
}

Syntax AlterView() :
{
    final boolean ifExists;
    final TableName view;
    final List<String> newName;
}
{
    <VIEW> ifExists = IfExists() view = Table() <RENAME> <TO> newName = Path()
    { return new Ddl.Rename(Ddl.Kind.VIEW, view, ifExists, newName); }
}

void AddAlteration(List<Alteration> changes) :
{
    final Alteration change;
    final List<String> column;
    final String name;
    final Map<String, String> properties = new LinkedHashMap<String, String>();
    final List<String> keys = new ArrayList<String>();
    String key;
    final KeyOptions options;
}
{
    <ADD> AddAddition(changes)
|
    (
        <DROP> change = Removal()
    |   LOOKAHEAD(2) <RENAME> <CONSTRAINT> key = Identifier() <TO> name = Identifier() { change = new Alteration.RenameConstraint(key, name); }
    |   LOOKAHEAD(2) change = PostgresChange()
    |   <RENAME> [ <COLUMN> ] column = Path() <TO> name = Identifier()
        { change = new Alteration.RenameColumn(column, name); }
    |   <ALTER>
        (
            <CONSTRAINT> name = Identifier() options = Attributes(KeyOptions.NONE)
            { change = new Alteration.AlterConstraint(name, options); }
        |   [ <COLUMN> ] column = Path() change = ColumnChange(column)
        )
    |   <VALIDATE> <CONSTRAINT> name = Identifier() { change = new Alteration.ValidateConstraint(name); }
    |   <SET> <TBLPROPERTIES> AddProperties(properties)
        { change = new Alteration.SetProperties(properties); }
    |   <UNSET> <TBLPROPERTIES> <LPAREN> key = SimpleStringLiteral() { keys.add(key); }
        ( <COMMA> key = SimpleStringLiteral() { keys.add(key); } )* <RPAREN>
        { change = new Alteration.UnsetProperties(keys); }
    )
    { changes.add(change); }
}

Alteration PostgresChange() : {}
{
    <OWNER> <TO> { getNextToken(); return new Alteration.NoEffect(DumpDdl.NO_OWNERS); }
|   LOOKAHEAD(2) ( <ENABLE> | <FORCE> ) <ROW> { unsupported("Row level security"); return null; }
|   <DETACH> <PARTITION> { unsupported("DETACH PARTITION"); return null; }
|   ( <ENABLE> | <DISABLE> ) <TRIGGER> { getNextToken(); return new Alteration.NoEffect("There are no triggers to switch, and foreign keys stay enforced."); }
|   (
        <REPLICA> <IDENTITY> ( <USING> <INDEX> Identifier() | <FULL> | <DEFAULT_> | <NOTHING> )
    |   <CLUSTER> <ON> Identifier()
    |   <SET> ( <LOGGED> | <UNLOGGED> | <TABLESPACE> Identifier() | StorageParameters() )
    |   <RESET> StorageParameters()
    )
    { return new Alteration.NoEffect(DumpDdl.NO_STORAGE); }
}

void AddAddition(List<Alteration> changes) :
{
    final Ddl.Transform transform;
    final Ddl.Constraint constraint;
}
{
    LOOKAHEAD(2) <PARTITION> <FIELD> transform = Transform()
    { changes.add(new Alteration.AddPartitionField(transform)); }
|
    constraint = TableConstraint() { changes.add(new Alteration.AddConstraint(constraint)); }
|
    LOOKAHEAD(2) [ <COLUMNS> | <COLUMN> ] <LPAREN> AddNewColumn(changes)
    ( <COMMA> AddNewColumn(changes) )* <RPAREN>
|
    [ <COLUMN> ] AddNewColumn(changes)
}

void AddNewColumn(List<Alteration> changes) :
{
    final boolean ifNotExists;
    final Ddl.Column column;
    final List<Ddl.Constraint> constraints = new ArrayList<Ddl.Constraint>();
    Alteration.MoveColumn place = null;
}
{
    ifNotExists = IfNotExists() column = Column(constraints) [ place = Place(column.path()) ]
    { changes.add(new Alteration.AddColumn(column, ifNotExists, constraints, place)); }
}

Alteration.MoveColumn Place(List<String> column) : { final String after; }
{
    <FIRST> { return new Alteration.MoveColumn(column, null); }
|   <AFTER> after = Identifier() { return new Alteration.MoveColumn(column, after); }
}

Alteration Removal() :
{
    final Ddl.Transform transform;
    final boolean ifExists;
    final String name;
    final List<String> column;
    final boolean cascade;
}
{
    LOOKAHEAD(2) <PARTITION> <FIELD> transform = Transform()
    { return new Alteration.DropPartitionField(transform); }
|
    <PRIMARY> <KEY> { return new Alteration.DropPrimaryKey(); }
|
    <CONSTRAINT> ifExists = IfExists() name = Identifier() cascade = Cascade()
    { return new Alteration.DropConstraint(name, ifExists, cascade); }
|
    [ <COLUMN> ] ifExists = IfExists() column = Path() cascade = Cascade()
    { return new Alteration.DropColumn(column, ifExists, cascade); }
}

Alteration ColumnChange(List<String> column) :
{
    final Alteration change;
    final Fragment value;
    final String comment;
    final boolean ifExists;
    SequenceOptions options;
}
{
    change = NewType(column) { return change; }
|
    <SET>
    (
        <DATA> change = NewType(column) { return change; }
    |   <DEFAULT_> value = StoredValue() { return new Alteration.SetDefault(column, value); }
    |   ( <STORAGE> | <STATISTICS> | <COMPRESSION> ) [ <MINUS> ] { getNextToken(); return new Alteration.NoEffect(DumpDdl.NO_STORAGE); }
    |   <NOT> <NULL> { return new Alteration.SetNotNull(column, true); }
    |   <MERGE>
        (
            ( <SUM> | <MAX> | <MIN> ) { return new Alteration.SetMerge(column, token.image.toUpperCase(Locale.ROOT)); }
        |   <DEFAULT_> { return new Alteration.SetMerge(column, null); }
        )
    |   options = IdentityOption(SequenceOptions.NONE) options = MoreIdentityOptions(options)
        { return new Alteration.AlterIdentity(column, options); }
    )
|
    options = Restart(SequenceOptions.NONE) options = MoreIdentityOptions(options)
    { return new Alteration.AlterIdentity(column, options); }
|
    <ADD> options = Identity() { return new Alteration.AddIdentity(column, options); }
|
    <NOT> <NULL> { return new Alteration.SetNotNull(column, true); }
|
    <DROP>
    (
        <NOT> <NULL> { return new Alteration.SetNotNull(column, false); }
    |   <DEFAULT_> { return new Alteration.SetDefault(column, null); }
    |   <IDENTITY> ifExists = IfExists() { return new Alteration.DropIdentity(column, ifExists); }
    |   <EXPRESSION> ifExists = IfExists() { return new Alteration.DropExpression(column, ifExists); }
    )
|
    <COMMENT> comment = SimpleStringLiteral() { return new Alteration.SetComment(column, comment); }
|
    change = Place(column) { return change; }
}

Alteration NewType(List<String> column) : { final SqlDataTypeSpec type; ParsedExpression using = null; }
{
    <TYPE> type = DataType() [ Collation() ] [ <USING> using = Value() ]
    { return new Alteration.SetType(column, new ParsedType(type), using); }
}

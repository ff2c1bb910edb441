<#-- Enums and domains. -->

Syntax CreateType() :
{
    final TableName name;
    final List<String> labels = new ArrayList<String>();
    String label;
    final List<Ddl.Constraint> constraints = new ArrayList<Ddl.Constraint>();
    final Ddl.Column base;
}
{
    <TYPE> name = Table()
    (
        LOOKAHEAD(2) <AS> <ENUM> <LPAREN>
        [ label = SimpleStringLiteral() { labels.add(label); } ( <COMMA> label = SimpleStringLiteral() { labels.add(label); } )* ] <RPAREN>
        { return new TypeDdl.CreateEnum(name, labels); }
    |   { return unsupported("The type " + name + ", which is no enum,"); }
    )
|
    <DOMAIN> name = Table() [ <AS> ] base = ColumnAfterName(List.of("value"), constraints)
    { return new TypeDdl.CreateDomain(name, base, constraints); }
}

Syntax AlterType() :
{
    final TableName name;
    final boolean ifNotExists;
    final String label;
    String other = null;
    boolean before = false;
}
{
    ( <TYPE> | <DOMAIN> ) name = Table()
    (
        LOOKAHEAD(2) <ADD> <VALUE> ifNotExists = IfNotExists() label = SimpleStringLiteral()
        [ ( <BEFORE> { before = true; } | <AFTER> ) other = SimpleStringLiteral() ]
        { return new TypeDdl.AddLabel(name, label, ifNotExists, other, before); }
    |   LOOKAHEAD(2) <RENAME> <VALUE> label = SimpleStringLiteral() <TO> other = SimpleStringLiteral()
        { return new TypeDdl.RenameLabel(name, label, other); }
    |   LOOKAHEAD(2) <RENAME> <TO> other = Identifier() { return new TypeDdl.RenameType(name, other); }
    |   { return unsupported("Changing a type or a domain by " + getToken(1).image.toUpperCase(Locale.ROOT)); }
    )
}

Syntax DropTypes() :
{
    final boolean ifExists;
    final List<TableName> names;
    final boolean cascade;
}
{
    ( <TYPE> | <DOMAIN> ) ifExists = IfExists() names = Tables() cascade = Cascade()
    { return new TypeDdl.DropTypes(names, ifExists, cascade); }
}

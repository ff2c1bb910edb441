<#-- Remotes, and the statements that carry commits between warehouses. -->

Syntax CreateRemote() : { final boolean ifNotExists; final Argument name; final Argument location; }
{
    <REMOTE> ifNotExists = IfNotExists() name = RefName() location = TextArgument()
    { return new Sharing.CreateRemote(ifNotExists, name, location); }
}

Syntax DropRemote() : { final boolean ifExists; final Argument name; }
{
    <REMOTE> ifExists = IfExists() name = RefName() { return new Sharing.DropRemote(ifExists, name); }
}

Syntax Transfer() :
{
    final Argument location;
    final Argument remote;
    final At.Kind kind;
    final Versioning.Options options;
    final List<Argument> branches = new ArrayList<Argument>();
    Argument name;
    Integer depth = null;
    boolean force = false;
}
{
    <CLONE> <FROM> location = TextArgument()
    [ <BRANCH> name = RefName() { branches.add(name); } ( <COMMA> name = RefName() { branches.add(name); } )* ]
    [ <DEPTH> depth = UnsignedIntLiteral() ]
    { return new Sharing.Clone(location, branches, depth); }
|
    <FETCH> remote = RefName() { return new Sharing.Fetch(remote); }
|
    <PULL> <BRANCH> name = RefName() <FROM> remote = RefName() options = MergeOptions(false)
    { return new Sharing.Pull(name, remote, options); }
|
    <PUSH> kind = BranchOrTag() name = RefName() <TO> remote = RefName() [ <FORCE> { force = true; } ]
    { return new Sharing.Push(kind, name, remote, force); }
}

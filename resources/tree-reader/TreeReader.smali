# Serves openatx's u2.jar over standard input and output. The jar's own Main would open a port to the network.
# Each line of input asks for a tree. Each line of output is "ready", "tree XML", "toast TEXT" or "error TEXT".
# After a change: smali assemble --api 21 -o TreeReader.dex TreeReader.smali

.class public final Ltapscope/TreeReader;
.super Ljava/lang/Thread;

.field private static replies:Ljava/io/PrintStream;
.field private static service:Lcom/wetest/uia2/stub/AutomatorServiceImpl;

.method private constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Thread;-><init>()V
    return-void
.end method

# The XML has line breaks only between its tags.
.method private static say(Ljava/lang/String;Ljava/lang/Object;)V
    .registers 4
    invoke-static {p1}, Ljava/lang/String;->valueOf(Ljava/lang/Object;)Ljava/lang/String;
    move-result-object p1
    invoke-virtual {p0, p1}, Ljava/lang/String;->concat(Ljava/lang/String;)Ljava/lang/String;
    move-result-object p0
    const-string v0, "[\r\n]+"
    const-string v1, " "
    invoke-virtual {p0, v0, v1}, Ljava/lang/String;->replaceAll(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;
    move-result-object p0
    sget-object v0, Ltapscope/TreeReader;->replies:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->println(Ljava/lang/String;)V
    return-void
.end method

# The jar keeps only the last toast, and not its time.
.method public run()V
    .registers 4
    sget-object v2, Ltapscope/TreeReader;->service:Lcom/wetest/uia2/stub/AutomatorServiceImpl;
    :poll
    const-wide/16 v0, 40
    invoke-static {v0, v1}, Ljava/lang/Thread;->sleep(J)V
    invoke-virtual {v2}, Lcom/wetest/uia2/stub/AutomatorServiceImpl;->getLastToast()Ljava/lang/String;
    move-result-object v1
    if-eqz v1, :poll
    invoke-virtual {v2}, Lcom/wetest/uia2/stub/AutomatorServiceImpl;->clearLastToast()V
    const-string v0, "toast "
    invoke-static {v0, v1}, Ltapscope/TreeReader;->say(Ljava/lang/String;Ljava/lang/Object;)V
    goto :poll
.end method

.method public static main([Ljava/lang/String;)V
    .registers 5
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    sput-object v0, Ltapscope/TreeReader;->replies:Ljava/io/PrintStream;
    :begin
    # The jar prints, and would print into the middle of a reply.
    new-instance v0, Ljava/io/PrintStream;
    const-string v1, "/dev/null"
    invoke-direct {v0, v1}, Ljava/io/PrintStream;-><init>(Ljava/lang/String;)V
    invoke-static {v0}, Ljava/lang/System;->setOut(Ljava/io/PrintStream;)V
    invoke-static {v0}, Ljava/lang/System;->setErr(Ljava/io/PrintStream;)V
    # Below this level it logs each toast and each new clipboard text.
    sget-object v0, Lcom/wetest/uia2/Ln$Level;->ERROR:Lcom/wetest/uia2/Ln$Level;
    invoke-static {v0}, Lcom/wetest/uia2/Ln;->initLogLevel(Lcom/wetest/uia2/Ln$Level;)V

    const/4 v0, 1
    invoke-static {v0, v0}, Lcom/genymobile/scrcpy/Workarounds;->apply(ZZ)V
    invoke-static {}, Luiautomator/InstrumentShellWrapper;->getInstance()Luiautomator/InstrumentShellWrapper;
    move-result-object v0
    invoke-virtual {v0}, Luiautomator/InstrumentShellWrapper;->getContext()Landroid/content/Context;
    new-instance v2, Lcom/wetest/uia2/stub/AutomatorServiceImpl;
    invoke-direct {v2}, Lcom/wetest/uia2/stub/AutomatorServiceImpl;-><init>()V
    sput-object v2, Ltapscope/TreeReader;->service:Lcom/wetest/uia2/stub/AutomatorServiceImpl;
    const-string v0, "ready"
    const-string v1, ""
    invoke-static {v0, v1}, Ltapscope/TreeReader;->say(Ljava/lang/String;Ljava/lang/Object;)V
    new-instance v0, Ltapscope/TreeReader;
    invoke-direct {v0}, Ltapscope/TreeReader;-><init>()V
    invoke-virtual {v0}, Ljava/lang/Thread;->start()V

    sget-object v3, Ljava/lang/System;->in:Ljava/io/InputStream;
    :serve
    invoke-virtual {v3}, Ljava/io/InputStream;->read()I
    move-result v0
    if-ltz v0, :exit
    const/16 v1, 10
    if-ne v0, v1, :serve
    const/4 v0, 0
    const/16 v1, 200
    invoke-virtual {v2, v0, v1}, Lcom/wetest/uia2/stub/AutomatorServiceImpl;->dumpWindowHierarchy(ZI)Ljava/lang/String;
    move-result-object v1
    const-string v0, "tree "
    invoke-static {v0, v1}, Ltapscope/TreeReader;->say(Ljava/lang/String;Ljava/lang/Object;)V
    goto :serve
    :end
    .catch Ljava/lang/Throwable; {:begin .. :end} :failed

    :failed
    move-exception v1
    const-string v0, "error "
    invoke-static {v0, v1}, Ltapscope/TreeReader;->say(Ljava/lang/String;Ljava/lang/Object;)V
    # The jar's threads would keep the process alive, and with it UiAutomation.
    :exit
    const/4 v0, 0
    invoke-static {v0}, Ljava/lang/System;->exit(I)V
    return-void
.end method

/* The fate of every -XX flag of HotSpot. A row is a fate, a listing, the first release that has the flags, and the
 * flags, each written as on a command line with HotSpot's default: +On, -Off, Whole=8, Real=0.5, Text=word. A space
 * follows each. The defaults are those of -XX:+PrintFlagsInitial, but a FATE_FIXED flag has midden's value. */
/* clang-format off */

/* Product flags of JDK 17. */

/* Flags that the VM has. */
{FATE_IMPLEMENTED, LISTED, 17,
 "ActiveProcessorCount=-1 -AggressiveHeap -AlwaysPreTouch -AlwaysTenure AutoBoxCacheMax=128 +ClassUnloading "
 "-CrashOnOutOfMemoryError -DisableAttachMechanism -DisableExplicitGC ErrorFile= -ExitOnOutOfMemoryError "
 "GCHeapFreeLimit=2 GCTimeLimit=98 -HeapDumpAfterFullGC -HeapDumpBeforeFullGC HeapDumpGzipLevel=0 "
 "-HeapDumpOnOutOfMemoryError HeapDumpPath= -IgnoreUnrecognizedVMOptions InitialHeapSize=0 InitialRAMFraction=64 "
 "InitialRAMPercentage=1.5625 MaxDirectMemorySize=0 MaxHeapSize=130862280 MaxJavaStackTraceDepth=1024 "
 "MaxMetaspaceSize=18446744073709551615 MaxRAM=128g MaxRAMFraction=4 MaxRAMPercentage=25.0 MetaspaceSize=21m "
 "MinRAMFraction=2 MinRAMPercentage=50.0 -NeverTenure OnError= OnOutOfMemoryError= PerfDataSamplingInterval=50 "
 "-PerfDisableSharedMem -PrintClassHistogram -PrintCommandLineFlags -PrintConcurrentLocks -PrintFlagsFinal "
 "-PrintFlagsInitial -PrintGC -PrintGCDetails -ReduceSignalUsage +ShowCodeDetailsInExceptionMessages "
 "SoftRefLRUPolicyMSPerMB=1000 +StackTraceInThrowable -StartAttachListener ThreadStackSize=1024 "
 "+UseContainerSupport -UseG1GC +UseGCOverheadLimit -UseParallelGC +UsePerfData -UseSerialGC -UseShenandoahGC "
 "+UseTLAB -UseTransparentHugePages -UseZGC "},
/* Flags that some of the collectors have. */
{FATE_COLLECTOR, LISTED, 17,
 "G1HeapRegionSize=0 G1HeapWastePercent=5 G1MixedGCCountTarget=8 G1ReservePercent=10 GCTimeRatio=99 "
 "InitiatingHeapOccupancyPercent=45 MarkStackSize=4m MaxGCPauseMillis=18446744073709551614 MaxHeapFreeRatio=70 "
 "MaxNewSize=18446744073709551615 MaxTenuringThreshold=15 MinHeapFreeRatio=40 NewRatio=2 NewSize=1363144 "
 "ParallelGCThreads=0 PretenureSizeThreshold=0 +ShrinkHeapInSteps SurvivorRatio=8 TargetSurvivorRatio=50 "},
/* What is true of midden's objects. */
{FATE_FIXED, LISTED, 17,
 "+CompactStrings ObjectAlignmentInBytes=8 +UseCompressedClassPointers +UseCompressedOops "},
{FATE_ABSENT, UNLISTED, 17,
 "StartFlightRecording= ",
 "midden has no flight recorder; -XX:GCEvents=FILE records the collector"},
/* String deduplication, large pages and NUMA. */
{FATE_IGNORED, LISTED, 17,
 "LargePageHeapSizeThreshold=128m LargePageSizeInBytes=0 NUMAChunkResizeWeight=20 NUMAInterleaveGranularity=2m "
 "NUMAPageScanRate=256 NUMASpaceResizeRate=1g -NUMAStats StringDeduplicationAgeThreshold=3 "
 "+UseAdaptiveNUMAChunkSizing -UseHugeTLBFS -UseLargePages -UseLargePagesIndividualAllocation -UseNUMA "
 "-UseNUMAInterleaving -UseSHM -UseStringDeduplication "},
/* Parts of HotSpot's collectors that none here has. */
{FATE_WARNED, LISTED, 17,
 "AdaptiveSizeDecrementScaleFactor=4 AdaptiveSizeMajorGCDecayTimeScale=10 "
 "AdaptiveSizePolicyCollectionCostMargin=50 AdaptiveSizePolicyInitializingSteps=20 "
 "AdaptiveSizePolicyOutputInterval=0 AdaptiveSizePolicyWeight=10 AdaptiveSizeThroughPutPolicy=0 "
 "AdaptiveTimeWeight=25 AllocateHeapAt= BaseFootPrintEstimate=256m +ClassUnloadingWithConcurrentMark "
 "ConcGCThreads=0 ErgoHeapSizeLimit=0 -ExplicitGCInvokesConcurrent G1ConcMarkStepDurationMillis=10.0 "
 "G1ConcRSHotCardLimit=4 G1ConcRSLogCacheSize=10 G1ConcRefinementGreenZone=0 G1ConcRefinementRedZone=0 "
 "G1ConcRefinementServiceIntervalMillis=300 G1ConcRefinementThreads=0 G1ConcRefinementThresholdStep=2 "
 "G1ConcRefinementYellowZone=0 G1ConfidencePercent=50 G1PeriodicGCInterval=0 +G1PeriodicGCInvokesConcurrent "
 "G1PeriodicGCSystemLoadThreshold=0.0 G1RSetRegionEntries=0 G1RSetSparseRegionEntries=0 "
 "G1RSetUpdatingPauseTimePercent=10 G1RefProcDrainInterval=1000 G1SATBBufferEnqueueingThresholdPercent=60 "
 "G1SATBBufferSize=1024 G1UpdateBufferSize=256 +G1UseAdaptiveConcRefinement +G1UseAdaptiveIHOP "
 "GCDrainStackTargetSize=64 GCLockerEdenExpansionPercent=5 GCPauseIntervalMillis=0 "
 "HeapFirstMaximumCompactionCount=3 HeapMaximumCompactionInterval=20 HeapSizePerGCThread=43620760 "
 "InitialSurvivorRatio=8 InitialTenuringThreshold=7 MarkStackSizeMax=512m MarkSweepAlwaysCompactCount=4 "
 "MarkSweepDeadRatio=5 MaxGCMinorPauseMillis=18446744073709551615 MinHeapDeltaBytes=170392 MinHeapSize=0 "
 "MinSurvivorRatio=3 MinTLABSize=2048 NewSizeThreadIncrease=5320 OldPLABSize=1024 OldSize=5452592 PLABWeight=75 "
 "+PSChunkLargeArrays ParGCArrayScanChunk=50 ParallelGCBufferWastePct=10 ParallelOldDeadWoodLimiterMean=50 "
 "ParallelOldDeadWoodLimiterStdDev=80 +ParallelRefProcBalancingEnabled -ParallelRefProcEnabled PausePadding=1 "
 "PrefetchCopyIntervalInBytes=-1 PrefetchFieldsAhead=-1 PrefetchScanIntervalInBytes=-1 ProcessDistributionStride=4 "
 "PromotedPadding=3 QueuedAllocationWarningCount=0 RefDiscoveryPolicy=0 +ResizePLAB +ResizeTLAB "
 "+ScavengeBeforeFullGC ShenandoahGCHeuristics=adaptive ShenandoahGCMode=satb SoftMaxHeapSize=0 SurvivorPadding=3 "
 "TLABAllocationWeight=35 TLABRefillWasteFraction=64 TLABSize=0 +TLABStats TLABWasteIncrement=4 "
 "TLABWasteTargetPercent=1 TargetPLABWastePct=10 TenuredGenerationSizeIncrement=20 "
 "TenuredGenerationSizeSupplement=80 TenuredGenerationSizeSupplementDecay=2 ThresholdTolerance=10 "
 "+UseAdaptiveGenerationSizePolicyAtMajorCollection +UseAdaptiveGenerationSizePolicyAtMinorCollection "
 "+UseAdaptiveSizeDecayMajorGCCost +UseAdaptiveSizePolicy +UseAdaptiveSizePolicyFootprintGoal "
 "-UseAdaptiveSizePolicyWithSystemGC -UseCondCardMark +UseDynamicNumberOfGCThreads +UseMaximumCompactionOnSystemGC "
 "+UsePSAdaptiveSurvivorSizePolicy YoungGenerationSizeIncrement=20 YoungGenerationSizeSupplement=80 "
 "YoungGenerationSizeSupplementDecay=8 YoungPLABSize=4096 ZAllocationSpikeTolerance=2.0 ZCollectionInterval=0.0 "
 "ZFragmentationLimit=25.0 ZMarkStackSpaceLimit=8g +ZProactive +ZUncommit ZUncommitDelay=300 -ZeroTLAB "},
/* Actions and reports that the user would wait for in vain. */
{FATE_WARNED, LISTED, 17,
 "+JavaMonitorsInStackTrace -ManagementServer -PerfDataSaveToFile +PreferContainerQuotaForCPUCount "
 "-PreserveAllAnnotations -PrintFlagsRanges -PrintStringTableStatistics +RegisterFinalizersAtInit "
 "SelfDestructTimer=0.0 -SuppressFatalErrorMessage -UseContainerCpuShares "},
/* Class-data sharing. */
{FATE_IGNORED, LISTED, 17,
 "ArchiveClassesAtExit= DumpLoadedClassList= -DumpSharedSpaces -DynamicDumpSharedSpaces ExtraSharedClassListFile= "
 "-PrintSharedArchiveAndExit -PrintSharedDictionary -RecordDynamicDumpInfo -RequireSharedSpaces "
 "SharedArchiveConfigFile= SharedArchiveFile= SharedBaseAddress=32g SharedClassListFile= "
 "SharedSymbolTableBucketSize=4 +UseSharedSpaces -VerifySharedSpaces "},
/* Monitoring and diagnosis. */
{FATE_IGNORED, LISTED, 17,
 "-AllowRedefinitionToAddDeleteMethods AsyncLogBufferSize=2m -CheckJNICalls +CreateCoredumpOnCrash "
 "-DTraceAllocProbes -DTraceMethodProbes -DTraceMonitorProbes -DisplayVMOutputToStderr -DisplayVMOutputToStdout "
 "-EagerXrunInit +EnableDynamicAgentLoading -ErrorFileToStderr -ErrorFileToStdout ErrorLogTimeout=120 "
 "-ExecutingUnitTests -ExtendedDTraceProbes -ExtensiveErrorReports -FlightRecorder FlightRecorderOptions= "
 "+MaxFDLimit NativeMemoryTracking=off -PerfAllowAtExitRegistration -PerfBypassFileSystemCheck "
 "PerfDataMemorySize=32768 PerfDataSaveFile= PerfMaxStringConstLength=1024 -PrintExtendedThreadInfo "
 "+PrintHeapAtSIGBREAK -PrintVMOptions +PrintWarnings -SafepointTimeout SafepointTimeoutDelay=10000.0 "
 "-ShowMessageBoxOnError TraceJVMTI= -UseOprofile "},
/* HotSpot's own threads, locks and tables. */
{FATE_IGNORED, LISTED, 17,
 "-AdjustStackSizeForTLS -AllowParallelDefineClass -AllowUserSignalHandlers -AlwaysActAsServerClassMachine "
 "-AlwaysLockClassLoader -AlwaysRestoreFPU BiasedLockingBulkRebiasThreshold=20 BiasedLockingBulkRevokeThreshold=40 "
 "BiasedLockingDecayTime=25000 BiasedLockingStartupDelay=0 CompressedClassSpaceSize=1g ContendedPaddingWidth=128 "
 "-CriticalJNINatives -DontYieldALot +EnableContended +FilterSpuriousWakeups -ForceTimeHighResolution "
 "HeapBaseMinAddress=2g HeapSearchSteps=3 -IgnoreEmptyClassPaths JavaPriority10_To_OSPriority=-1 "
 "JavaPriority1_To_OSPriority=-1 JavaPriority2_To_OSPriority=-1 JavaPriority3_To_OSPriority=-1 "
 "JavaPriority4_To_OSPriority=-1 JavaPriority5_To_OSPriority=-1 JavaPriority6_To_OSPriority=-1 "
 "JavaPriority7_To_OSPriority=-1 JavaPriority8_To_OSPriority=-1 JavaPriority9_To_OSPriority=-1 "
 "+LoadExecStackDllInVMThread MaxJNILocalCapacity=64k MaxMetaspaceExpansion=5452592 MaxMetaspaceFreeRatio=70 "
 "MetaspaceReclaimPolicy=balanced MinMetaspaceExpansion=340784 MinMetaspaceFreeRatio=40 "
 "-NeverActAsServerClassMachine PreTouchParallelChunkSize=4m -RelaxAccessControlCheck -RestoreMXCSROnJNICalls "
 "+RestrictContended +RestrictReservedStack StackRedPages=1 StackReservedPages=1 StackShadowPages=20 "
 "StackYellowPages=2 StringTableSize=64k ThreadPriorityPolicy=0 -ThreadPriorityVerbose TrimNativeHeapInterval=0 "
 "UnguardOnExecutionViolation=0 -UseBiasedLocking +UseFastJNIAccessors -UseHeavyMonitors "
 "+UseLinuxPosixThreadCPUClocks +UseNotificationThread +UseSignalChaining +UseThreadPriorities VMThreadPriority=-1 "
 "VMThreadStackSize=1024 "},
/* HotSpot's compilers and interpreter. */
{FATE_IGNORED, LISTED, 17,
 "AliasLevel=3 +AlignVector AllocateInstancePrefetchLines=1 AllocatePrefetchDistance=-1 AllocatePrefetchInstr=0 "
 "AllocatePrefetchLines=3 AllocatePrefetchStepSize=16 AllocatePrefetchStyle=1 +AllowVectorizeOnDemand "
 "-AlwaysCompileLoopMethods ArrayCopyLoadStoreMaxElem=8 BCEATraceLevel=0 +BackgroundCompilation "
 "+BlockLayoutByFrequency BlockLayoutMinDiamondPercentage=20 +BlockLayoutRotateLoops C1InlineStackLimit=10 "
 "C1MaxInlineLevel=9 C1MaxInlineSize=35 C1MaxRecursiveInlineLevel=1 C1MaxTrivialSize=6 "
 "+C1OptimizeVirtualCallProfiling +C1ProfileBranches +C1ProfileCalls +C1ProfileCheckcasts +C1ProfileInlinedCalls "
 "+C1ProfileVirtualCalls +C1UpdateMethodData CICompilerCount=2 -CICompilerCountPerCPU -CITime +ClipInlining "
 "CodeCacheExpansionSize=64k CompilationMode=default CompileCommand= CompileCommandFile= CompileOnly= "
 "CompileThreshold=10000 CompileThresholdScaling=1.0 CompilerThreadPriority=-1 CompilerThreadStackSize=1024 "
 "ConditionalMoveLimit=3 +DoEscapeAnalysis +DoReserveCopyInSuperWord +DontCompileHugeMethods "
 "+DumpReplayDataOnError EliminateAllocationArraySizeLimit=64 +EliminateAllocations +EliminateAutoBox "
 "+EliminateLocks +EliminateNestedLocks EscapeAnalysisTimeout=20.0 +EstimateArgEscape FreqInlineSize=325 "
 "IncreaseFirstTierCompileThresholdAt=50 +IncrementalInline InitialCodeCacheSize=2496k +Inline InlineDataFile= "
 "InlineSmallCode=1000 +InlineSynchronizedMethods InteriorEntryAlignment=16 InterpreterProfilePercentage=33 "
 "LiveNodeCountInliningCutoff=40000 LoopMaxUnroll=16 LoopOptsCount=43 LoopPercentProfileLimit=10 "
 "LoopStripMiningIter=0 LoopStripMiningIterShortLoop=0 LoopUnrollLimit=60 LoopUnrollMin=4 +LoopUnswitching "
 "MaxBCEAEstimateLevel=5 MaxBCEAEstimateSize=150 MaxInlineLevel=15 MaxInlineSize=35 MaxJumpTableSize=65000 "
 "MaxJumpTableSparseness=5 MaxLabelRootDepth=1100 MaxLoopPad=15 MaxNodeLimit=80000 MaxRecursiveInlineLevel=1 "
 "MaxTrivialSize=6 MaxVectorSize=64 +MethodFlushing MinInliningThreshold=250 MinJumpTableSize=10 "
 "MultiArrayExpandLimit=6 NmethodSweepActivity=10 NodeLimitFudgeFactor=2000 NonNMethodCodeHeapSize=5m "
 "NonProfiledCodeHeapSize=21m NumberOfLoopInstrToAlign=4 +OmitStackTraceInFastThrow OnStackReplacePercentage=140 "
 "+OptimizeFill +OptimizePtrCompare +OptimizeStringConcat -OptoBundling OptoLoopAlignment=16 +OptoRegScheduling "
 "-OptoScheduling +PartialPeelAtUnsignedTests +PartialPeelLoop PartialPeelNewPhiDelta=0 "
 "PerBytecodeRecompilationCutoff=200 PerBytecodeTrapLimit=4 PerMethodRecompilationCutoff=400 "
 "PerMethodTrapLimit=100 -PreferInterpreterNativeStubs -PreserveFramePointer -PrintCodeCache "
 "-PrintCodeCacheOnCompilation -PrintCompilation -PrintTieredEvents +ProfileInterpreter "
 "ProfileMaturityPercentage=20 ProfiledCodeHeapSize=22m RTMRetryCount=5 +RangeCheckElimination "
 "+ReassociateInvariants +ReduceBulkZeroing +ReduceFieldZeroing +ReduceInitialCardMarks ReplayDataFile= "
 "ReservedCodeCacheSize=48m +RewriteBytecodes +RewriteFrequentPairs -SegmentedCodeCache +SplitIfBlocks "
 "StartAggressiveSweepingAt=10 +SuperWordLoopUnrollAnalysis +SuperWordReductions SweeperThreshold=0.5 "
 "Tier0BackedgeNotifyFreqLog=10 Tier0InvokeNotifyFreqLog=7 Tier0ProfilingStartPercentage=200 "
 "Tier23InlineeNotifyFreqLog=20 Tier2BackEdgeThreshold=0 Tier2BackedgeNotifyFreqLog=14 Tier2CompileThreshold=0 "
 "Tier2InvokeNotifyFreqLog=11 Tier3BackEdgeThreshold=60000 Tier3BackedgeNotifyFreqLog=13 "
 "Tier3CompileThreshold=2000 Tier3DelayOff=2 Tier3DelayOn=5 Tier3InvocationThreshold=200 "
 "Tier3InvokeNotifyFreqLog=10 Tier3LoadFeedback=5 Tier3MinInvocationThreshold=100 Tier4BackEdgeThreshold=40000 "
 "Tier4CompileThreshold=15000 Tier4InvocationThreshold=5000 Tier4LoadFeedback=3 Tier4MinInvocationThreshold=600 "
 "+TieredCompilation TieredCompileTaskTimeout=50 TieredRateUpdateMaxTime=25 TieredRateUpdateMinTime=1 "
 "TieredStopAtLevel=4 -TimeLinearScan TrackedInitializationLimit=50 -TrapBasedNullChecks -TrapBasedRangeChecks "
 "TypeProfileArgsLimit=2 TypeProfileLevel=111 TypeProfileMajorReceiverPercent=90 TypeProfileParmsLimit=2 "
 "TypeProfileWidth=2 -UseAES UseAVX=3 -UseAddressNop -UseBASE64Intrinsics -UseBMI1Instructions "
 "-UseBMI2Instructions +UseBimorphicInlining -UseCLMUL -UseCMoveUnconditionally +UseCodeAging "
 "+UseCodeCacheFlushing +UseCompiler -UseCountLeadingZerosInstruction -UseCountTrailingZerosInstruction "
 "-UseCountedLoopSafepoints +UseCounterDecay +UseDivMod +UseDynamicNumberOfCompilerThreads +UseEmptySlotsInSupers "
 "-UseFMA -UseFPUForSpilling -UseFastStosb +UseInlineCaches +UseInterpreter +UseJumpTables +UseLoopCounter "
 "+UseLoopInvariantCodeMotion +UseLoopPredicate -UseNewLongLShift +UseOnStackReplacement +UseOnlyInlinedBimorphic "
 "+UseOptoBiasInlining -UsePopCountInstruction +UseProfiledLoopPredicate -UseRTMDeopt -UseRTMLocking -UseSHA "
 "-UseSSE42Intrinsics UseSSE=99 +UseStoreImmI16 +UseSubwordForMaxVector +UseSuperWord +UseTypeProfile "
 "+UseTypeSpeculation -UseUnalignedLoadStores -UseVectorCmov -UseXMMForArrayCopy -UseXMMForObjInit -UseXmmI2D "
 "-UseXmmI2F +UseXmmLoadAndClearUpper -UseXmmRegToRegMoveAll ValueMapInitialSize=11 ValueMapMaxLoopSize=8 "
 "ValueSearchLimit=1000 "},

/* Product flags that are new in JDK 21. */

/* Parts of HotSpot's collectors that none here has. */
{FATE_WARNED, LISTED, 21,
 "GCCardSizeInBytes=512 ZCollectionIntervalMajor=-1.0 ZCollectionIntervalMinor=-1.0 -ZCollectionIntervalOnly "
 "-ZGenerational ZYoungCompactionLimit=25.0 "},
/* Class-data sharing. */
{FATE_IGNORED, LISTED, 21,
 "-AutoCreateSharedArchive "},
/* HotSpot's own threads, locks and tables. */
{FATE_IGNORED, LISTED, 21,
 "-UseSystemMemoryBarrier "},

/* Product flags that are new in JDK 25. */

/* Flags that the VM has. */
{FATE_IMPLEMENTED, LISTED, 25,
 "FullGCHeapDumpLimit=0 "},
/* What is true of midden's objects. */
{FATE_FIXED, LISTED, 25,
 "+UseCompactObjectHeaders "},
/* Class-data sharing. */
{FATE_IGNORED, LISTED, 25,
 "AOTCache= AOTCacheOutput= -AOTClassLinking AOTConfiguration= AOTMode= "},
/* Monitoring and diagnosis. */
{FATE_IGNORED, LISTED, 25,
 "LogClassLoadingCauseFor= "},
/* HotSpot's own threads, locks and tables. */
{FATE_IGNORED, LISTED, 25,
 "LockingMode=2 UserThreadWaitAttemptsAtExit=30 "},
/* HotSpot's compilers and interpreter. */
{FATE_IGNORED, LISTED, 25,
 "+ProfileExceptionHandlers TypeProfileSubTypeCheckCommonThreshold=50 "},

/* Diagnostic and experimental flags of JDK 17. */

/* Flags that the VM has. */
{FATE_IMPLEMENTED, UNLISTED, 17,
 "-BytecodeVerificationLocal +BytecodeVerificationRemote -ShowHiddenFrames -UseEpsilonGC -VerifyAfterGC "
 "-VerifyBeforeGC "},
/* Flags that some of the collectors have. */
{FATE_COLLECTOR, UNLISTED, 17,
 "G1MaxNewSizePercent=60 G1MixedGCLiveThresholdPercent=85 G1NewSizePercent=5 "
 "ShenandoahEvacReserve=5 ShenandoahGarbageThreshold=25 -ShenandoahOOMDuringEvacALot "
 "+ShenandoahPacing ShenandoahPacingMaxDelay=10 ShenandoahRegionSize=0 "},
/* String deduplication, large pages and NUMA. */
{FATE_IGNORED, UNLISTED, 17,
 "StringDeduplicationCleanupDeadMinimum=100 StringDeduplicationCleanupDeadPercent=5 "
 "StringDeduplicationGrowTableLoad=14.0 StringDeduplicationHashSeed=0 StringDeduplicationInitialTableSize=500 "
 "-StringDeduplicationResizeALot StringDeduplicationShrinkTableLoad=1.0 StringDeduplicationTargetTableLoad=7.0 "
 "-THPStackMitigation "},
/* Parts of HotSpot's collectors that none here has. */
{FATE_WARNED, UNLISTED, 17,
 "-DeferInitialCardMark +EpsilonElasticTLAB +EpsilonElasticTLABDecay EpsilonMaxTLABSize=4m "
 "EpsilonMinHeapExpand=128m EpsilonPrintHeapSteps=20 EpsilonTLABDecayTime=1000 EpsilonTLABElasticity=1.1 "
 "EpsilonUpdateCountersStep=1m G1AdaptiveIHOPNumInitialSamples=3 +G1EagerReclaimHumongousObjects "
 "+G1EagerReclaimHumongousObjectsWithStaleRefs G1EagerReclaimRemSetThreshold=32 G1ExpandByPercentOfAvailable=20 "
 "G1LastPLABAverageOccupancy=50.0 G1OldCSetRegionThresholdPercent=10 G1RebuildRemSetChunkSize=256k "
 "G1SummarizeRSetStatsPeriod=0 +G1UsePreventiveGC +G1UseReferencePrecleaning -G1VerifyHeapRegionCodeRoots "
 "-G1VerifyRSetsDuringFullGC GCLockerRetryAllocationCount=2 +GCParallelVerificationEnabled "
 "-InjectGCWorkerCreationFailure ReferencesPerThread=1000 ShenandoahAdaptiveDecayFactor=0.5 "
 "ShenandoahAdaptiveInitialConfidence=1.8 ShenandoahAdaptiveInitialSpikeThreshold=1.8 "
 "ShenandoahAdaptiveSampleFrequencyHz=10 ShenandoahAdaptiveSampleSizeSeconds=10 -ShenandoahAllocFailureALot "
 "ShenandoahAllocSpikeFactor=5 ShenandoahAllocationThreshold=0 -ShenandoahAlwaysClearSoftRefs "
 "+ShenandoahCASBarrier +ShenandoahCloneBarrier ShenandoahControlIntervalAdjustPeriod=1000 "
 "ShenandoahControlIntervalMax=10 ShenandoahControlIntervalMin=1 ShenandoahCriticalFreeThreshold=1 "
 "+ShenandoahDegeneratedGC +ShenandoahElasticTLAB +ShenandoahEvacReserveOverflow "
 "ShenandoahEvacWaste=1.2 ShenandoahFullGCThreshold=3 "
 "ShenandoahGuaranteedGCInterval=300000 +ShenandoahHumongousMoves ShenandoahHumongousThreshold=100 "
 "-ShenandoahIUBarrier ShenandoahImmediateThreshold=90 -ShenandoahImplicitGCInvokesConcurrent "
 "ShenandoahInitFreeThreshold=70 ShenandoahLearningSteps=5 +ShenandoahLoadRefBarrier "
 "+ShenandoahLoopOptsAfterExpansion ShenandoahMarkLoopStride=1000 ShenandoahMarkScanPrefetch=32 "
 "ShenandoahMaxRegionSize=32m ShenandoahMaxSATBBufferFlushes=5 ShenandoahMinFreeThreshold=10 "
 "ShenandoahMinRegionSize=256k +ShenandoahNMethodBarrier "
 "ShenandoahPacingCycleSlack=10 ShenandoahPacingIdleSlack=2 "
 "ShenandoahPacingSurcharge=1.1 ShenandoahParallelRegionStride=1024 -ShenandoahRegionSampling "
 "ShenandoahRegionSamplingRate=40 +ShenandoahSATBBarrier ShenandoahSATBBufferSize=1024 "
 "+ShenandoahSelfFixing +ShenandoahStackWatermarkBarrier +ShenandoahSuspendibleWorkers "
 "ShenandoahTargetNumRegions=2048 +ShenandoahUncommit ShenandoahUncommitDelay=300000 "
 "ShenandoahUnloadClassesFrequency=1 -ShenandoahVerify ShenandoahVerifyLevel=4 -VerifyBeforeExit "
 "-VerifyBeforeIteration -VerifyDuringGC -VerifyDuringStartup VerifyGCLevel=0 VerifyGCStartAt=0 VerifyGCType= "
 "+VerifyObjectStartArray -VerifyRememberedSets VerifySubSet= WorkStealingHardSpins=4096 WorkStealingSleepMillis=1 "
 "WorkStealingSpinToYieldRatio=10 WorkStealingYieldsBeforeSleep=5000 ZStatisticsInterval=10 "
 "-ZStressRelocateInPlace -ZVerifyForwarding -ZVerifyMarking -ZVerifyObjects -ZVerifyRoots -ZVerifyViews "},
/* Actions and reports that the user would wait for in vain. */
{FATE_WARNED, UNLISTED, 17,
 "AbortVMOnException= DiagnoseSyncOnValueBasedClasses=0 -PauseAtExit -PauseAtStartup PauseAtStartupFile= "
 "-PrintMetaspaceStatisticsAtExit -PrintTouchedMethodsAtExit -WhiteBoxAPI hashCode=5 "},
/* Class-data sharing. */
{FATE_IGNORED, UNLISTED, 17,
 "ArchiveRelocationMode=1 VerifyArchivedFields=0 "},
/* Monitoring and diagnosis. */
{FATE_IGNORED, UNLISTED, 17,
 "-AbortVMOnCompilationFailure AbortVMOnExceptionMessage= -AbortVMOnSafepointTimeout -AbortVMOnVMOperationTimeout "
 "AbortVMOnVMOperationTimeoutDelay=1000 +DisplayVMOutput +DumpPrivateMappingsInCore +DumpSharedMappingsInCore "
 "ErrorLogPrintCodeLimit=3 -LogCompilation +LogEvents LogEventsBufferEntries=20 LogFile= -LogVMOutput "
 "MallocMaxTestWords=0 ObjectCountCutOffPercent=0.5 -PrintNMTStatistics +SerializeVMOutput +ShowRegistersOnAssert "
 "-UnlockDiagnosticVMOptions -UnlockExperimentalVMOptions "},
/* HotSpot's own threads, locks and tables. */
{FATE_IGNORED, UNLISTED, 17,
 "ArrayAllocatorMallocLimit=18446744073709551615 AsyncDeflationInterval=250 AvgMonitorsPerThreadEstimate=1024 "
 "-DisablePrimordialThreadGuardPages +DynamicallyResizeSystemDictionaries -EnableThreadSMRStatistics "
 "GuaranteedAsyncDeflationInterval=60000 GuaranteedSafepointInterval=1000 -HandshakeALot HandshakeTimeout=0 "
 "-MetaspaceGuardAllocations +MetaspaceHandleDeallocations MonitorDeflationMax=1000000 MonitorUnlinkBatch=500 "
 "MonitorUsedDeflationThreshold=90 NoAsyncDeflationProgressMax=3 -PrintBiasedLockingStatistics -SafepointALot "
 "SymbolTableSize=32768 TimerSlack=-1 UseBootstrapCallInfo=1 -UseCriticalJavaThreadPriority "
 "-VerifyStringTableAtExit "},
/* HotSpot's compilers and interpreter. */
{FATE_IGNORED, UNLISTED, 17,
 "AVX3Threshold=4096 +AggressiveUnboxing -AllowArchivingWithJavaAgent -AlwaysAtomicAccesses "
 "-AlwaysSafeConstructors ArrayOperationPartialInlineSize=0 -BootstrapJVMCI -CIPrintCompileQueue +CheckIntrinsics "
 "CodeCacheMinBlockLength=6 CodeCacheSegmentSize=128 CompilerDirectivesFile= "
 "-CompilerDirectivesIgnoreCompileCommands CompilerDirectivesLimit=50 -CompilerDirectivesPrint ControlIntrinsic= "
 "+DebugInlinedCalls -DebugNonSafepoints -DeoptimizeNMethodBarriersALot DisableIntrinsic= "
 "DominatorSearchLimit=1000 -DumpPerfMapAtExit -EagerJVMCI EliminateAllocationFieldsLimit=512 -EnableJVMCI "
 "-EnableJVMCIProduct -EnableVectorAggressiveReboxing -EnableVectorReboxing -EnableVectorSupport "
 "-ExpandSubTypeCheckAtParseTime +FoldStableValues -ForceUnreachable HotMethodDetectionLimit=100000 "
 "+IdealizeClearArrayNode +ImplicitNullChecks -IncrementalInlineForceCleanup +IncrementalInlineMH "
 "+IncrementalInlineVirtual InitArrayShortSize=64 +InlineArrayCopy InlineCacheBufferSize=10240 +InlineClassNatives "
 "InlineFrequencyCount=100 +InlineMathNatives +InlineNIOCheckIndex +InlineNatives +InlineObjectCopy "
 "+InlineObjectHash +InlineReflectionGetCallerClass +InlineThreadNatives +InlineUnsafeOps "
 "+IntelJccErratumMitigation JVMCICounterSize=0 +JVMCICountersExcludeCompiler JVMCIEventLogLevel=1 "
 "JVMCIHostThreads=1 JVMCILibDumpJNIConfig= JVMCILibPath= JVMCINMethodSizeLimit=640k -JVMCIPrintProperties "
 "JVMCIThreads=1 JVMCITraceLevel=0 -LogTouchedMethods MinPassesBeforeFlush=10 +OptimizeExpensiveOps "
 "PerMethodSpecTrapLimit=5000 -PostLoopMultiversioning -PrintAdapterHandlers -PrintAssembly PrintAssemblyOptions= "
 "+PrintBootstrap -PrintCodeHeapAnalytics -PrintCompilation2 -PrintInlining -PrintInterpreter -PrintIntrinsics "
 "-PrintMethodData -PrintMethodFlushingStatistics -PrintMethodHandleStubs -PrintNMethods -PrintNativeNMethods "
 "-PrintOptoAssembly -PrintPreciseBiasedLockingStatistics -PrintPreciseRTMLockingStatistics "
 "-PrintSignatureHandlers -PrintStubCode +ProfileDynamicTypes RTMAbortRatio=50 RTMAbortThreshold=1000 "
 "RTMLockingCalculationDelay=0 RTMLockingThreshold=10000 RTMSpinLoopCount=100 RTMTotalCountIncrRate=64 "
 "+ReduceNumberOfCompilerThreads RepeatCompilation=0 ScavengeRootsInCode=2 SpecTrapLimitExtraEntries=3 "
 "+SpecialArraysEquals +SpecialEncodeISOArray +SpecialStringCompareTo +SpecialStringEquals +SpecialStringIndexOf "
 "-StressCCP -StressCodeAging -StressGCM -StressIGVN -StressLCM -StressLdcRewrite StressSeed=0 Tier0Delay=20 "
 "TieredOldPercentage=1000 -TraceCompilerThreads -TraceSpilling -TraceTypeProfile -TrustFinalNonStaticFields "
 "+UseAESCTRIntrinsics +UseAESIntrinsics +UseAdler32Intrinsics +UseCRC32CIntrinsics +UseCRC32Intrinsics "
 "-UseCharacterCompareIntrinsics -UseCopySignIntrinsic -UseCpuAllocPath -UseCriticalCompilerThreadPriority "
 "-UseDilithiumIntrinsics -UseFastUnorderedTimeStamps +UseGHASHIntrinsics +UseIncDec "
 "+UseInlineDepthForSpeculativeTypes -UseJVMCICompiler -UseJVMCINativeLibrary -UseKNLSetting -UseKyberIntrinsics "
 "+UseLibmIntrinsic +UseMD5Intrinsics +UseMathExactIntrinsics +UseMontgomeryMultiplyIntrinsic "
 "+UseMontgomerySquareIntrinsic +UseMulAddIntrinsic +UseMultiplyToLenIntrinsic -UseNewCode -UseNewCode2 "
 "-UseNewCode3 -UseRTMForStackLocks +UseRTMXendForLockBusy +UseSHA1Intrinsics +UseSHA256Intrinsics "
 "-UseSHA3Intrinsics +UseSHA512Intrinsics +UseSignumIntrinsic +UseSquareToLenIntrinsic +UseSwitchProfiling "
 "+UseUnalignedAccesses +UseVectorMacroLogic -UseVectorStubs +UseVectorizedMismatchIntrinsic +UseVtableBasedCHA "
 "-VerifyAdapterCalls -VerifyMethodHandles -VerifyReceiverTypes "},

/* Diagnostic and experimental flags that are new in JDK 21. */

/* String deduplication, large pages and NUMA. */
{FATE_IGNORED, UNLISTED, 21,
 "+UseMadvPopulateWrite "},
/* Parts of HotSpot's collectors that none here has. */
{FATE_WARNED, UNLISTED, 21,
 "G1NumCardsCostSampleThreshold=1000 G1RemSetArrayOfCardsEntries=32 G1RemSetCoarsenHowlBitmapToHowlFullPercent=90 "
 "G1RemSetCoarsenHowlToFullPercent=90 G1RemSetFreeMemoryKeepExcessRatio=0.1 "
 "G1RemSetFreeMemoryRescheduleDelayMillis=10 G1RemSetFreeMemoryStepDurationMillis=1.0 G1RemSetHowlMaxNumBuckets=8 "
 "G1RemSetHowlNumBuckets=8 G1RestoreRetainedRegionChunksPerWorker=16 +G1UseConcRefinement "
 "ZAsyncUnmappingLimit=100.0 +ZBufferStoreBarriers ZIndexDistributorStrategy=0 ZOldGCThreads=0 "
 "ZTenuringThreshold=-1 -ZVerifyRemembered ZYoungGCThreads=0 "},
/* Monitoring and diagnosis. */
{FATE_IGNORED, UNLISTED, 21,
 "-ErrorLogSecondaryErrorDetails MallocLimit= -ShowCarrierFrames "},
/* HotSpot's own threads, locks and tables. */
{FATE_IGNORED, UNLISTED, 21,
 "-AlwaysPreTouchStacks +DoJVMTIVirtualThreadTransitions +UseThreadsLockThrottleLock +VMContinuations "},
/* HotSpot's compilers and interpreter. */
{FATE_IGNORED, UNLISTED, 21,
 "-CIPrintCompilerName CodeEntryAlignment=32 +DelayCompilerStubsGeneration +DuplicateBackedge "
 "InlineFrequencyRatio=0.25 +InlineSecondarySupersTest JVMCICompilerIdleDelay=1000 JVMCINativeLibraryErrorFile= "
 "JVMCINativeLibraryThreadFraction=0.33 JVMCIThreadsPerNativeLibraryRuntime=1 MinInlineFrequencyRatio=0.0085 "
 "+OptimizeUnstableIf -ReplayCompiles -ReplayIgnoreInitErrors -ReplayReduce ReplaySuppressInitializers=2 "
 "-StressIncrementalInlining -StressSecondarySupers -TraceDeoptimization +UseChaCha20Intrinsics -UseGraalJIT "
 "+UsePoly1305Intrinsics +UseSecondarySupersCache +UseSecondarySupersTable +UseVectorizedHashCodeIntrinsic "
 "-VerifySecondarySupers "},

/* Diagnostic and experimental flags that are new in JDK 25. */

/* Parts of HotSpot's collectors that none here has. */
{FATE_WARNED, UNLISTED, 25,
 "G1NumCodeRootsCostSampleThreshold=100 G1NumCollectionsKeepPinned=8 G1OldCSetGroupSize=5 "
 "G1RetainRegionLiveThresholdPercent=85 ShenandoahAgingCyclePeriod=1 +ShenandoahAllowOldMarkingPreemption "
 "-ShenandoahCardBarrier ShenandoahCoalesceChance=0 ShenandoahDoNotIgnoreGrowthAfterYoungCycles=50 "
 "ShenandoahExpediteMixedThreshold=10 ShenandoahExpeditePromotionsThreshold=5 "
 "+ShenandoahGenerationalAdaptiveTenuring -ShenandoahGenerationalCensusAtEvac "
 "+ShenandoahGenerationalCensusIgnoreOlderCohorts ShenandoahGenerationalHumongousReserve=0 "
 "ShenandoahGenerationalMaxTenuringAge=15 ShenandoahGenerationalMinTenuringAge=1 "
 "ShenandoahGenerationalTenuringCohortPopulationThreshold=4096 "
 "ShenandoahGenerationalTenuringMortalityRateThreshold=0.1 ShenandoahGuaranteedOldGCInterval=600000 "
 "ShenandoahGuaranteedYoungGCInterval=300000 ShenandoahIgnoreGarbageThreshold=5 "
 "ShenandoahIgnoreOldGrowthBelowPercentage=10 ShenandoahMaxYoungPercentage=100 "
 "ShenandoahMinOldGenGrowthPercent=12.5 ShenandoahMinYoungPercentage=20 ShenandoahMinimumOldTimeMs=100 "
 "ShenandoahNoProgressThreshold=5 ShenandoahOldCompactionReserve=8 ShenandoahOldEvacRatioPercent=75 "
 "ShenandoahOldEvacWaste=1.4 ShenandoahOldGarbageThreshold=15 ShenandoahPromoEvacWaste=1.2 "
 "-ZStressFastMediumPageAllocation +ZUseMediumPageSizeRange "},
/* Actions and reports that the user would wait for in vain. */
{FATE_WARNED, UNLISTED, 25,
 "-PrintCompilerMemoryStatisticsAtExit -PrintMemoryMapAtExit -PrintVMInfoAtExit "},
/* Class-data sharing. */
{FATE_IGNORED, UNLISTED, 25,
 "-AOTAdapterCaching +AOTCacheParallelRelocation AOTCodeMaxSize=10m -AOTCompileEagerly -AOTInvokeDynamicLinking "
 "-AOTPrintTrainingInfo -AOTRecordTraining -AOTReplayTraining -AOTStubCaching -AOTVerifyTrainingData "},
/* Monitoring and diagnosis. */
{FATE_IGNORED, UNLISTED, 25,
 "-AbortVMOnAOTCodeFailure AbortVMOnSafepointTimeoutDelay=0 "},
/* HotSpot's own threads, locks and tables. */
{FATE_IGNORED, UNLISTED, 25,
 "LightweightFastLockingSpins=13 -UseObjectMonitorTable "},
/* HotSpot's compilers and interpreter. */
{FATE_IGNORED, UNLISTED, 25,
 "+AlwaysRecordEvolDependencies AutoVectorizationOverrideProfitability=1 -CaptureBailoutInformation "
 "-DeoptimizeOnAllocationException -EnableX86ECoreOpts +LibJVMCICompilerThreadHidden +LoopMultiversioning "
 "+MergeStores +ReduceAllocationMerges ServiceThreadCleanupInterval=1000 -SkipTier2IfPossible "
 "-StressMacroExpansion -StressUnstableIfTraps SuperWordAutomaticAlignment=1 "
 "SuperWordStoreToLoadForwardingFailureDetection=16 Tier0ProfileDelayFactor=100.0 Tier2ProfileDelayFactor=250.0 "
 "-UseAPX +UseIntPolyIntrinsics +UseStoreStoreForCtor VerifyConstraintCasts=0 X86ICacheSync=3 "},

/* Flags that HotSpot has retired, and that old scripts still pass. */

{FATE_IMPLEMENTED, UNLISTED, 8,
 "-TraceClassLoading -TraceClassUnloading -UseConcMarkSweepGC -UseParallelOldGC "},
{FATE_COLLECTOR, UNLISTED, 8,
 "CMSInitiatingOccupancyFraction=-1 +CMSPrecleaningEnabled "},
{FATE_WARNED, UNLISTED, 8,
 "+CMSClassUnloadingEnabled +CMSParallelInitialMarkEnabled +CMSParallelRemarkEnabled "
 "+CMSParallelSurvivorRemarkEnabled -CMSScavengeBeforeRemark DefaultMaxRAMFraction=4 G1RSetScanBlockSize=64 "
 "+ResizeOldPLAB -UseCMSInitiatingOccupancyOnly -UseParNewGC "},
{FATE_IGNORED, UNLISTED, 8,
 "-AssertOnSuspendWaitFailure CodeCacheMinimumFreeSpace=0 CompilationPolicyChoice=0 -CreateMinidumpOnCrash "
 "-EnableWaitForParallelLoad MaxPermSize=0 PermSize=0 SuspendRetryCount=50 SuspendRetryDelay=5 -TraceBiasedLocking "
 "-TraceSuspendWaitFailures -UseFastAccessorMethods "},
{FATE_REFUSED, UNLISTED, 8,
 "-PrintTenuringDistribution ",
 "this flag left HotSpot with its old logs; use -Xlog:gc+age"},
{FATE_REFUSED, UNLISTED, 8,
 "-PrintHeapAtGC ",
 "this flag left HotSpot with its old logs; use -Xlog:gc+heap"},
{FATE_REFUSED, UNLISTED, 8,
 "-PrintGCDateStamps -PrintGCTimeStamps ",
 "this flag left HotSpot with its old logs; use -Xlog:gc:stdout:time,uptime"},
{FATE_REFUSED, UNLISTED, 8,
 "-PrintGCCause -PrintGCID ",
 "this flag left HotSpot with its old logs; use -Xlog:gc"},
{FATE_REFUSED, UNLISTED, 8,
 "-PrintGCTaskTimeStamps -PrintReferenceGC ",
 "this flag left HotSpot with its old logs; use -Xlog:gc+phases"},
{FATE_REFUSED, UNLISTED, 8,
 "-PrintAdaptiveSizePolicy -PrintPromotionFailure -PrintTLAB ",
 "this flag left HotSpot with its old logs; use -Xlog:gc*"},
{FATE_REFUSED, UNLISTED, 8,
 "PrintFLSStatistics=0 ",
 "this flag left HotSpot with its old logs; use -XX:+GCCensus -Xlog:gc+census"},
{FATE_REFUSED, UNLISTED, 8,
 "-PrintGCApplicationConcurrentTime -PrintGCApplicationStoppedTime -PrintSafepointStatistics ",
 "this flag left HotSpot with its old logs; use -Xlog:safepoint"},
{FATE_REFUSED, UNLISTED, 8,
 "GCLogFileSize=0 NumberOfGCLogFiles=0 -UseGCLogFileRotation ",
 "this flag left HotSpot with its old logs; use -Xlog:gc:FILE::filecount=5,filesize=20m"},
{FATE_REFUSED, UNLISTED, 8,
 "-TraceExceptions ",
 "this flag left HotSpot with its old logs; use -Xlog:exceptions"},
{FATE_REFUSED, UNLISTED, 8,
 "-TraceClassInitialization ",
 "this flag left HotSpot with its old logs; use -Xlog:class+init"},
{FATE_REFUSED, UNLISTED, 8,
 "-TraceMonitorInflation ",
 "this flag left HotSpot with its old logs; use -Xlog:monitorinflation"},
/* clang-format on */

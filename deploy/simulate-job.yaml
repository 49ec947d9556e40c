# Runs `unwedge simulate` in eight shards, each of which writes its JSON to its log. docs/simulation.md has the commands.
apiVersion: batch/v1
kind: Job
metadata:
  name: unwedge-simulate
spec:
  completionMode: Indexed
  # SHARDS, below, must be the same number.
  completions: 8
  parallelism: 8
  backoffLimit: 8
  podFailurePolicy:
    rules:
      # Bad input and a bug would only happen again.
      - action: FailJob
        onExitCodes: {containerName: unwedge, operator: In, values: [2, 70]}
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: unwedge
          # scripts/image builds one of this name. Any image with `unwedge` and `sh` will do.
          image: unwedge
          imagePullPolicy: IfNotPresent
          workingDir: /specs
          env:
            - {name: SHARDS, value: "8"}
          # A finding (1) or a slow run (3) is a result, for `merge` to report, and no reason to run the shard again.
          command:
            - sh
            - -c
            - |
              unwedge "$@" --shard "$JOB_COMPLETION_INDEX/$SHARDS" --format json
              code=$?
              case $code in 1 | 3) exit 0 ;; *) exit "$code" ;; esac
            - unwedge
          args: [simulate, spec.uw, --runs=100000, --seed=1]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: specs, mountPath: /specs, readOnly: true}
      volumes:
        - name: specs
          configMap: {name: unwedge-specs}

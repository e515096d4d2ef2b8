apiVersion: v1
kind: Service
metadata:
  name: facekit
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: facekit}
  ports: [{name: metrics, port: 9464}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: facekit
spec:
  serviceName: facekit
  replicas: 2 # and SHARDS below
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: facekit}
  template:
    metadata:
      labels: {app.kubernetes.io/name: facekit}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: facekit
          image: facekit
          args: [serve, /etc/facekit/site.toml, --shard, $(SHARD)/$(SHARDS)]
          env:
            - name: SHARDS
              value: "2"
            - name: SHARD
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
          ports: [{name: metrics, containerPort: 9464}]
          # Not /healthz: one camera that is down is no reason to restart the others.
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            initialDelaySeconds: 20
          readinessProbe:
            httpGet: {path: /metrics, port: metrics}
          resources:
            requests: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: site, mountPath: /etc/facekit, readOnly: true}
            - {name: recordings, mountPath: /var/lib/facekit}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: site
          secret: {secretName: facekit-site}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata: {name: recordings}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 500Gi}
